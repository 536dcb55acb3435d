/* Jobs of random lengths, some of which fail, on any number of workers and threads. */
#include "base/jobs.h"

#include "base/linear.h"
#include "support/test.h"

#include <stdatomic.h>
#include <unistd.h>

enum { COUNT = 12, MOST_WORKERS = 4 };

typedef struct {
    int pauses[COUNT];
    bool bad_computing[COUNT], bad_delivery[COUNT];
    int slots[MOST_WORKERS];
    int delivered[COUNT], count;
    atomic_int begun;
} Plan;

static bool compute(void *context, int job, int worker)
{
    Plan *plan = context;
    plan->begun++;
    usleep(plan->pauses[job]);
    jobs_await_delivery();
    plan->slots[worker] = job;
    error_set("%d", job);
    return !plan->bad_computing[job];
}

static bool deliver(void *context, int job, int worker)
{
    Plan *plan = context;
    usleep(plan->pauses[COUNT - 1 - job]);
    error_set("%d", job);
    if (plan->bad_delivery[job])
        return false;
    plan->delivered[plan->count++] = plan->slots[worker];
    return true;
}

/* Gives the first job that will fail. */
static int draw_plan(Random *random, bool delivers, Plan *plan)
{
    int end = COUNT;
    for (int job = COUNT - 1; job >= 0; job--) {
        plan->pauses[job] = random_below(random, 200);
        plan->bad_computing[job] = random_below(random, 15) == 0;
        plan->bad_delivery[job] = delivers && random_below(random, 15) == 0;
        end = plan->bad_computing[job] || plan->bad_delivery[job] ? job : end;
    }
    return end;
}

TEST(results_come_in_order_up_to_the_first_failure)
{
    Random random = {1};
    for (int i = 0; i < 144; i++) {
        Plan plan = {0};
        bool delivers = i % 3;
        int end = draw_plan(&random, delivers, &plan);
        Jobs jobs = {COUNT,   1 + i % MOST_WORKERS,     1 + i / 72, &plan,
                     compute, delivers ? deliver : NULL};
        assert_int_equal((i % 3 == 1 ? jobs_run : jobs_run_ahead)(&jobs), end == COUNT);
        assert_true(end == COUNT || strtol(error_message(), NULL, 10) == end);
        assert_int_equal(plan.count, delivers ? end : 0);
        for (int job = 0; job < plan.count; job++)
            assert_int_equal(plan.delivered[job], job);
    }
}

static bool wait_for_next(void *context, int job, int worker)
{
    (void)worker;
    const Plan *plan = context;
    for (int tries = 0; tries < 10000; tries++, usleep(1000))
        if (plan->begun >= MIN(job + 2, COUNT))
            return true;
    error_set("job %d was delivered before the next began", job);
    return false;
}

TEST(a_worker_goes_on_during_its_delivery)
{
    Plan plan = {0};
    assert_ok(jobs_run_ahead(&(Jobs){COUNT, 1, 2, &plan, compute, wait_for_next}));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(results_come_in_order_up_to_the_first_failure),
        cmocka_unit_test(a_worker_goes_on_during_its_delivery),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
