/* Jobs that run side by side and deliver their results in order. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    int count;
    int workers; /* jobs at a time */
    int threads; /* OpenMP threads that each may use; 0 shares the tool's among the workers */
    void *context;
    /* `worker` is below `workers`: keep a job's result in that slot until it is delivered. */
    bool (*compute)(void *context, int job, int worker);
    /* Optional. One call at a time, in the jobs' order. */
    bool (*deliver)(void *context, int job, int worker);
} Jobs;

/* Stops at the first job that fails, with its message. Results of later jobs are not delivered. */
bool jobs_run(const Jobs *jobs);
/* Likewise, but a worker with several threads begins its next job while a result is delivered, for
 * they would idle. So it has two slots, and `worker` is below twice `workers`. */
bool jobs_run_ahead(const Jobs *jobs);
/* For jobs of one thread each, with nothing to deliver. */
bool jobs_each(int count, void *context, bool (*compute)(void *context, int job));
/* One for each thread, but no more than fit in a gigabyte. */
int workers_for(size_t bytes_each);
