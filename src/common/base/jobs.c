#include "base/jobs.h"

#include "base/linear.h"
#include "base/memory.h"

#include <omp.h>
#include <pthread.h>
#include <stdio.h>

typedef struct {
    const Jobs *jobs;
    bool ahead;
    int threads;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    int hired, started, delivered;
    int end; /* the first job that failed, or else their number */
    char message[ERROR_SIZE];
} Queue;

/* Takes a result to its delivery, on a thread of its own while `away`. */
typedef struct {
    Queue *queue;
    int job, worker;
    bool away;
    pthread_t thread;
} Courier;

static _Thread_local Courier *own_courier;

/* Gives -1 when there is nothing left to do. */
static int take_job(Queue *queue)
{
    pthread_mutex_lock(&queue->lock);
    int job = queue->started < queue->end ? queue->started++ : -1;
    pthread_mutex_unlock(&queue->lock);
    return job;
}

static bool wait_for_turn(Queue *queue, int job)
{
    pthread_mutex_lock(&queue->lock);
    while (queue->delivered < job && job < queue->end)
        pthread_cond_wait(&queue->changed, &queue->lock);
    bool reached = job < queue->end;
    pthread_mutex_unlock(&queue->lock);
    return reached;
}

static void end_job(Queue *queue, int job, bool ok)
{
    pthread_mutex_lock(&queue->lock);
    queue->delivered += ok;
    if (!ok && job < queue->end) {
        queue->end = job;
        snprintf(queue->message, sizeof queue->message, "%s", error_message());
    }
    pthread_cond_broadcast(&queue->changed);
    pthread_mutex_unlock(&queue->lock);
}

static void *deliver(void *argument)
{
    const Courier *courier = argument;
    const Jobs *jobs = courier->queue->jobs;
    if (wait_for_turn(courier->queue, courier->job))
        end_job(courier->queue, courier->job,
                jobs->deliver(jobs->context, courier->job, courier->worker));
    return NULL;
}

void jobs_await_delivery(void)
{
    if (!own_courier || !own_courier->away)
        return;
    pthread_join(own_courier->thread, NULL);
    own_courier->away = false;
}

static void send_courier(Courier *courier, int job)
{
    const Queue *queue = courier->queue;
    courier->job = job;
    courier->away = queue->ahead && queue->threads > 1 &&
                    pthread_create(&courier->thread, NULL, deliver, courier) == 0;
    if (!courier->away)
        deliver(courier);
}

static void *work(void *argument)
{
    Queue *queue = argument;
    const Jobs *jobs = queue->jobs;
    pthread_mutex_lock(&queue->lock);
    Courier courier = {queue, .worker = queue->hired++}, *outer = own_courier;
    pthread_mutex_unlock(&queue->lock);
    own_courier = &courier;
    omp_set_num_threads(queue->threads);
    for (int job; (job = take_job(queue)) >= 0;) {
        bool ok = jobs->compute(jobs->context, job, courier.worker);
        jobs_await_delivery();
        if (!ok)
            end_job(queue, job, false);
        else if (jobs->deliver)
            send_courier(&courier, job);
    }
    jobs_await_delivery();
    own_courier = outer;
    return NULL;
}

static bool run(const Jobs *jobs, bool ahead)
{
    int workers = CLAMP(jobs->count, 1, MAX(jobs->workers, 1)), threads = omp_get_max_threads();
    Queue queue = {.jobs = jobs,
                   .ahead = ahead,
                   .threads = jobs->threads ? jobs->threads : MAX(threads / workers, 1),
                   .lock = PTHREAD_MUTEX_INITIALIZER,
                   .changed = PTHREAD_COND_INITIALIZER,
                   .end = jobs->count};
    pthread_t *others = allocate(workers, sizeof *others);
    int running = 0;
    while (running < workers - 1 && pthread_create(&others[running], NULL, work, &queue) == 0)
        running++;
    work(&queue);
    while (running > 0)
        pthread_join(others[--running], NULL);
    free(others);
    omp_set_num_threads(threads);
    return queue.end == jobs->count || fail("%s", queue.message);
}

bool jobs_run(const Jobs *jobs)
{
    return run(jobs, false);
}

bool jobs_run_ahead(const Jobs *jobs)
{
    return run(jobs, true);
}

typedef struct {
    void *context;
    bool (*compute)(void *context, int job);
} Each;

static bool compute_each(void *each, int job, int worker)
{
    (void)worker;
    return ((Each *)each)->compute(((Each *)each)->context, job);
}

bool jobs_each(int count, void *context, bool (*compute)(void *context, int job))
{
    Each each = {context, compute};
    return jobs_run(&(Jobs){count, omp_get_max_threads(), 1, &each, compute_each, NULL});
}

int workers_for(size_t bytes_each)
{
    const size_t budget = (size_t)1 << 30;
    return (int)CLAMP(budget / MAX(bytes_each, 1), 1, (size_t)omp_get_max_threads());
}
