/* Jobs that run side by side and deliver their results in order. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* `worker` is below `workers`: keep a job's result in that slot until it is delivered. */
typedef bool JobStep(void *context, int job, int worker);

typedef struct {
    int count;
    int workers; /* jobs at a time */
    int threads; /* OpenMP threads that each may use; 0 shares the tool's among the workers */
    void *context;
    JobStep *compute;
    JobStep *deliver; /* optional; one call at a time, in the jobs' order */
} Jobs;

/* Stops at the first job that fails, with its message. Results of later jobs are not delivered. */
bool jobs_run(const Jobs *jobs);
/* A worker with several threads starts its next job while its last result is being delivered. */
bool jobs_run_ahead(const Jobs *jobs);
/* Such a job calls this before it touches its slot. Elsewhere it does nothing. */
void jobs_await_delivery(void);
/* For jobs of one thread each, with nothing to deliver. */
bool jobs_each(int count, void *context, bool (*compute)(void *context, int job));
/* One for each thread, but no more than fit in a gigabyte. */
int workers_for(size_t bytes_each);
