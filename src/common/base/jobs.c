#include "base/jobs.h"

#include "base/linear.h"
#include "base/memory.h"

#include <omp.h>
#include <pthread.h>
#include <stdio.h>

typedef struct {
    const Jobs *jobs;
    int threads;
    pthread_mutex_t lock;
    pthread_cond_t turn_changed;
    int started, delivered, workers;
    bool failed;
    char message[ERROR_SIZE];
} Queue;

/* Gives -1 when there is nothing left to do. */
static int take_job(Queue *queue)
{
    pthread_mutex_lock(&queue->lock);
    int job = !queue->failed && queue->started < queue->jobs->count ? queue->started++ : -1;
    pthread_mutex_unlock(&queue->lock);
    return job;
}

static bool wait_for_turn(Queue *queue, int job)
{
    pthread_mutex_lock(&queue->lock);
    while (queue->delivered != job && !queue->failed)
        pthread_cond_wait(&queue->turn_changed, &queue->lock);
    bool reached = !queue->failed;
    pthread_mutex_unlock(&queue->lock);
    return reached;
}

static void end_turn(Queue *queue, bool ok)
{
    pthread_mutex_lock(&queue->lock);
    if (!ok)
        snprintf(queue->message, sizeof queue->message, "%s", error_message());
    queue->failed = !ok;
    queue->delivered++;
    pthread_cond_broadcast(&queue->turn_changed);
    pthread_mutex_unlock(&queue->lock);
}

static void *work(void *argument)
{
    Queue *queue = argument;
    const Jobs *jobs = queue->jobs;
    pthread_mutex_lock(&queue->lock);
    int worker = queue->workers++;
    pthread_mutex_unlock(&queue->lock);
    omp_set_num_threads(queue->threads);
    for (int job; (job = take_job(queue)) >= 0;) {
        bool ok = jobs->compute(jobs->context, job, worker);
        if (wait_for_turn(queue, job))
            end_turn(queue, ok && (!jobs->deliver || jobs->deliver(jobs->context, job, worker)));
    }
    return NULL;
}

bool jobs_run(const Jobs *jobs)
{
    int workers = CLAMP(jobs->count, 1, MAX(jobs->workers, 1)), threads = omp_get_max_threads();
    Queue queue = {.jobs = jobs,
                   .threads = jobs->threads ? jobs->threads : MAX(threads / workers, 1),
                   .lock = PTHREAD_MUTEX_INITIALIZER,
                   .turn_changed = PTHREAD_COND_INITIALIZER};
    pthread_t *others = allocate(workers, sizeof *others);
    int running = 0;
    while (running < workers - 1 && pthread_create(&others[running], NULL, work, &queue) == 0)
        running++;
    work(&queue);
    while (running > 0)
        pthread_join(others[--running], NULL);
    free(others);
    omp_set_num_threads(threads);
    return !queue.failed || fail("%s", queue.message);
}

int workers_for(size_t bytes_each)
{
    const size_t budget = (size_t)1 << 30;
    return (int)CLAMP(budget / MAX(bytes_each, 1), 1, (size_t)omp_get_max_threads());
}
