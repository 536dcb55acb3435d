#include "mvs/engine/settings.h"

#include "base/linear.h"

#include <limits.h>

enum {
    AROUND = TRY_PREVIOUS | TRY_CLOSE | TRY_MIDWAY,
    RANDOM = TRY_RANDOM_DEPTH | TRY_RANDOM_NORMAL | TRY_RANDOM_PLANE,
    NEAR = TRY_NEAR_DEPTH | TRY_NEAR_NORMAL,
    PAPER = TRY_PREVIOUS | RANDOM | NEAR,
};

#define STEPS(...) ((const Step[]){__VA_ARGS__, {STEP_END, DOWN, 0, 0, 0, 0}})
#define SURVEY(direction, tries, views, reach)         \
    {                                                  \
        STEP_SURVEY, direction, tries, views, reach, 0 \
    }
#define SWEEP(direction, tries, views, reach)         \
    {                                                 \
        STEP_SWEEP, direction, tries, views, reach, 0 \
    }
#define SMOOTH(stride)                     \
    {                                      \
        STEP_SMOOTH, DOWN, 0, 0, stride, 0 \
    }

static const Step *const paper_round =
    STEPS(SURVEY(DOWN, 0, 0, 0), SWEEP(DOWN, PAPER, 0, 0), SURVEY(RIGHT, 0, 0, 0),
          SWEEP(RIGHT, PAPER, 0, 0), SURVEY(UP, 0, 0, 0), SWEEP(UP, PAPER, 0, 0),
          SURVEY(LEFT, 0, 0, 0), SWEEP(LEFT, PAPER, 0, 0));

static const Step *const search =
    STEPS(SURVEY(DOWN, PAPER, 8, 3), SWEEP(RIGHT, PAPER | AROUND, 4, 5), SURVEY(LEFT, PAPER, 4, 3),
          SWEEP(UP, PAPER | AROUND, 4, 3));
static const Step *const middle =
    STEPS(SURVEY(DOWN, AROUND | NEAR, 4, 3), SWEEP(RIGHT, AROUND | TRY_RANDOM_DEPTH, 4, 7),
          SURVEY(LEFT, AROUND | NEAR, 4, 2), SWEEP(UP, AROUND | TRY_RANDOM_DEPTH, 4, 5), SMOOTH(4),
          SMOOTH(2));
static const Step *const finest =
    STEPS(SWEEP(DOWN, AROUND, 3, 3), SMOOTH(2), SWEEP(UP, AROUND, 3, 2), SMOOTH(4), SMOOTH(1));
static const Step *const refine = STEPS(SWEEP(DOWN, AROUND | TRY_SOURCE, 4, 5), SMOOTH(4),
                                        SWEEP(UP, AROUND | TRY_SOURCE, 4, 2), SMOOTH(2));

static Settings default_settings(bool refining)
{
    Model model = {.detail_knee = 12,
                   .chroma_weight = 1.5F,
                   .detail_sigma = 12,
                   .window_side = NARROW_WINDOW,
                   .window_step = 2,
                   .sigma_grey = 18,
                   .sigma_space = 5,
                   .noise = 10,
                   .priors = true,
                   .full_angle = (float)RADIANS(6),
                   .sigma_incident = (float)RADIANS(60),
                   .sigma_cost = 0.5F,
                   .occluded_density = 0.5F,
                   .stay = 0.99F,
                   .persistence = 0.5F,
                   .slanted = true,
                   .max_cost = 1,
                   .geometric_weight = 0.15F,
                   .max_error = 2,
                   .roughness_weight = 0.08F,
                   .max_roughness = 2,
                   .settled_cost = 0.15F,
                   .same_plane = 0.2F,
                   .hope = 0.5F,
                   .newton = true,
                   .support_angle = (float)RADIANS(0.5),
                   .support_area = 0.2F,
                   .support_error = 1.5F,
                   .support_needed = 1,
                   .t = {0.98F, 0.02F, 3,    20, 0.1F,  0.7F,  0.3F, 0.5F, 1,      0.1F,  0.5F,
                         0.1F,  3,     0.3F, 16, 0.02F, 0.15F, 0.4F, 0.2F, 0.05F,  0.02F, 0.01F,
                         1,     0.3F,  2,    4,  0.25F, 0.5F,  1000, 0.5F, 0.015F, 2,     1,
                         0,     0.5F,  0.7F, 2,  1,     1,     0.7F, 20,   0.2F,   0.1F,  0.5F,
                         1,     0.1F,  1,    3,  16,    0.05F, 0.1F, 3,    1,      1,     1}};
    return (Settings){model,
                      {0.004, 2, 0, 2, 1},
                      .max_sources = 8,
                      .coarsest_side = 400,
                      .segment = 24,
                      .earlier_sweeps = 12,
                      .coarsest = refining ? (Schedule){refine, 1} : (Schedule){search, 3},
                      .middle = {middle, 1},
                      .second = {middle, 1},
                      .finest = {finest, 1}};
}

static Settings paper_settings(bool refining)
{
    Settings settings = default_settings(refining);
    Model *model = &settings.model;
    model->detail_knee = 0, model->window_side = WIDE_WINDOW, model->window_step = 1;
    settings.coarsest_side = INT_MAX;
    settings.coarsest = (Schedule){paper_round, refining ? 2 : 3};
    return settings;
}

static void leave_out(Model *model, unsigned without)
{
    model->slanted = !(without & WITHOUT_NORMALS);
    model->priors = !(without & WITHOUT_PRIORS);
    if (without & WITHOUT_TEMPORAL)
        model->persistence = 0;
    if (without & WITHOUT_BILATERAL)
        model->sigma_grey = model->sigma_space = INFINITY;
}

Settings settings_for(Preset preset, unsigned without, bool refining)
{
    Settings settings =
        preset == PRESET_PAPER ? paper_settings(refining) : default_settings(refining);
    leave_out(&settings.model, without);
    if (refining)
        settings.coarsest_side = INT_MAX;
    return settings;
}

int level_count(const Settings *settings, int width, int height)
{
    int count = 1;
    while (MAX(width, height) >> (count - 1) > settings->coarsest_side)
        count++;
    return count;
}

Schedule level_schedule(const Settings *settings, int level, int count)
{
    return level == count - 1 ? settings->coarsest
           : level == 0       ? settings->finest
           : level == 1       ? settings->second
                              : settings->middle;
}

int count_surveys(Schedule schedule)
{
    int count = 0;
    for (const Step *step = schedule.steps; step->action != STEP_END; step++)
        count += step->action == STEP_SURVEY;
    return count * schedule.rounds;
}

bool sweeps_sideways(Schedule schedule)
{
    for (const Step *step = schedule.steps; step->action != STEP_END; step++)
        if (is_sideways(*step))
            return true;
    return false;
}
