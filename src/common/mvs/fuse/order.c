#include "mvs/fuse/order.h"

#include "base/jobs.h"
#include "base/memory.h"

typedef struct {
    const Scene *scene;
    Turn *turns;
} Tally;

static bool sum_support(void *context, int job)
{
    Tally *tally = context;
    Turn *turn = &tally->turns[job];
    Loan support;
    if (!view_lend(&tally->scene->views[turn->views[0]], LAYER_SUPPORT, FIRST_READING, &support))
        return false;
    int64_t sum = 0;
#pragma omp simd reduction(+ : sum)
    for (size_t i = 0; i < raster_pixels(&support.raster); i++)
        sum += support.raster.u8[i];
    turn->support = sum;
    loan_end(&support);
    return true;
}

static int compare_turns(const void *left, const void *right)
{
    const Turn *a = left, *b = right;
    return a->support != b->support ? (a->support < b->support ? 1 : -1)
                                    : a->views[0] - b->views[0];
}

static void add_neighbour(Turn *turn, int view)
{
    for (int i = 0; i < turn->count; i++)
        if (turn->views[i] == view)
            return;
    if (turn->count <= MAX_NEIGHBOURS)
        turn->views[turn->count++] = view;
}

/* Two views are neighbours if either is a source of the other. The best sources come first. */
static void link_turns(const Scene *scene, Turn *turns, int count)
{
    int *place = allocate(scene->count, sizeof *place); /* from 1; 0 where a view has no turn */
    for (int i = 0; i < count; i++)
        place[turns[i].views[0]] = turns[i].support ? i + 1 : 0;
    for (int s = 0; s < MAX_SOURCES; s++)
        for (int i = 0; i < count && turns[i].support; i++) {
            const View *view = &scene->views[turns[i].views[0]];
            int other = s < view->source_count ? place[view->sources[s]] - 1 : -1;
            if (other >= 0)
                add_neighbour(&turns[MIN(i, other)], turns[MAX(i, other)].views[0]);
        }
    free(place);
}

Turn *plan_turns(const Scene *scene, const Worklist *list)
{
    Tally tally = {scene, allocate(list->count, sizeof *tally.turns)};
    for (int i = 0; i < list->count; i++)
        tally.turns[i] = (Turn){{list->views[i]}, .count = 1};
    if (!jobs_each(list->count, &tally, sum_support)) {
        free(tally.turns);
        return NULL;
    }
    qsort(tally.turns, list->count, sizeof *tally.turns, compare_turns);
    link_turns(scene, tally.turns, list->count);
    return tally.turns;
}
