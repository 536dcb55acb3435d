/* What a tool says on standard error. Each line begins with the tool's name and is written at
 * once, so that the tools of a pipeline can share a terminal. */
#pragma once

#include "base/error.h"

void report_as(const char *tool, bool quiet);
/* A remark or warning, unless the tool is quiet. */
PRINTF_LIKE void report(const char *format, ...);
PRINTF_LIKE void report_error(const char *format, ...);

typedef struct {
    const char *unit; /* "views" */
    long done, total; /* the total is 0 where it is not known */
    double started, shown;
} Progress;

/* Progress shows on a terminal only. One thread at a time may advance it. */
Progress progress_start(const char *unit, long total);
void progress_advance(Progress *progress);
/* Leaves a closing line. Advancing to the total calls it. */
void progress_finish(const Progress *progress);

/* Seconds since some fixed moment. */
double seconds_now(void);
