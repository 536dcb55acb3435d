/* The order of the work on one level of a view's pyramid. */
#pragma once

#include <stdbool.h>

/* The hypotheses of a sweep. */
enum {
    /* The plane just found at the pixel before. */
    TRY_PREVIOUS = 1 << 0,
    /* The most promising plane around the pixel, at 1, 3 and 9 times the step's reach. */
    TRY_CLOSE = 1 << 1,
    TRY_MIDWAY = 1 << 2,
    TRY_DISTANT = 1 << 3,
    /* The depth of a source that disagrees. */
    TRY_SOURCE = 1 << 4,
    TRY_RANDOM_DEPTH = 1 << 5,
    TRY_RANDOM_NORMAL = 1 << 6,
    TRY_RANDOM_PLANE = 1 << 7,
    TRY_NEAR_DEPTH = 1 << 8,
    TRY_NEAR_NORMAL = 1 << 9
};

/* A survey is a sweep that also scores the planes in all sources, and then infers visibility. */
typedef enum { STEP_END, STEP_SURVEY, STEP_SWEEP, STEP_SMOOTH } Action;
typedef enum { DOWN, UP, RIGHT, LEFT } Direction;

typedef struct {
    Action action;
    Direction direction;
    int tries;
    int views;   /* that are scored at each pixel */
    int reach;   /* the distance of a sweep's neighbours, or between the taps of smoothing */
    int spacing; /* between the samples of a window */
} Step;

typedef struct {
    const Step *steps; /* ends with STEP_END */
    int rounds;
} Schedule;

static inline bool is_sideways(Step step)
{
    return step.direction == RIGHT || step.direction == LEFT;
}

static inline int count_surveys(Schedule schedule)
{
    int count = 0;
    for (const Step *step = schedule.steps; step->action != STEP_END; step++)
        count += step->action == STEP_SURVEY;
    return count * schedule.rounds;
}

static inline bool sweeps_sideways(Schedule schedule)
{
    for (const Step *step = schedule.steps; step->action != STEP_END; step++)
        if (is_sideways(*step))
            return true;
    return false;
}
