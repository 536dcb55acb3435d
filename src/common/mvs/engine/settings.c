/* The numbers were tuned, mostly by an evolution strategy, for the mean F1 of the scenes in
 * docs/benchmarks.md and of two generated ones. docs/multi-view-stereo.md describes the presets. */
#include "mvs/engine/settings.h"

#include "base/linear.h"
#include "mvs/engine/arguments.h"

#include <limits.h>

enum {
    PAPER = TRY_PREVIOUS | TRY_RANDOM_DEPTH | TRY_RANDOM_NORMAL | TRY_RANDOM_PLANE |
            TRY_NEAR_DEPTH | TRY_NEAR_NORMAL,
    CLOSE = TRY_PREVIOUS | TRY_CLOSE,
    AROUND = CLOSE | TRY_MIDWAY,
};

/* Each row: action, direction, hypotheses, views, reach, spacing. */
static const Step search[] = {
    {STEP_SURVEY, DOWN, PAPER, 8, 1, 2},
    {STEP_SWEEP, RIGHT, AROUND | TRY_RANDOM_DEPTH | TRY_RANDOM_PLANE | TRY_NEAR_NORMAL, 4, 2, 2},
    {STEP_SURVEY, LEFT, PAPER, 4, 1, 2},
    {STEP_SWEEP, UP, AROUND | TRY_RANDOM_DEPTH | TRY_RANDOM_NORMAL | TRY_NEAR_NORMAL, 4, 1, 2},
    {STEP_END},
};

static const Step spread[] = {
    {STEP_SMOOTH, .reach = 10},
    {STEP_SURVEY, DOWN, AROUND | TRY_RANDOM_DEPTH, 5, 6, 2},
    {STEP_SMOOTH, .reach = 4},
    {STEP_SURVEY, RIGHT, CLOSE | TRY_DISTANT | TRY_RANDOM_PLANE, 5, 7, 2},
    {STEP_SMOOTH, .reach = 10},
    {STEP_SWEEP, UP, AROUND, 5, 2, 2},
    {STEP_SMOOTH, .reach = 6},
    {STEP_SURVEY, LEFT, AROUND, 5, 3, 2},
    {STEP_SMOOTH, .reach = 10},
    {STEP_SMOOTH, .reach = 4},
    {STEP_END},
};

static const Step settle[] = {
    {STEP_SMOOTH, .reach = 10},
    {STEP_SURVEY, DOWN, AROUND, 4, 6, 2},
    {STEP_SMOOTH, .reach = 4},
    {STEP_SURVEY, RIGHT, CLOSE | TRY_DISTANT, 4, 7, 2},
    {STEP_SMOOTH, .reach = 10},
    {STEP_SMOOTH, .reach = 4},
    {STEP_END},
};

static const Step sharpen[] = {
    {STEP_SWEEP, DOWN, TRY_PREVIOUS | TRY_MIDWAY, 3, 4, 2},
    {STEP_SMOOTH, .reach = 4},
    {STEP_SWEEP, UP, CLOSE, 3, 3, 1},
    {STEP_SMOOTH, .reach = 8},
    {STEP_SMOOTH, .reach = 1},
    {STEP_END},
};

static const Step refine[] = {
    {STEP_SURVEY, DOWN, TRY_PREVIOUS | TRY_MIDWAY | TRY_DISTANT | TRY_SOURCE, 3, 3, 2},
    {STEP_SMOOTH, .reach = 8},
    {STEP_SWEEP, UP, TRY_PREVIOUS | TRY_SOURCE, 3, 3, 1},
    {STEP_SMOOTH, .reach = 2},
    {STEP_END},
};

static const Step fast_settle[] = {
    {STEP_SWEEP, DOWN, TRY_PREVIOUS | TRY_MIDWAY, 2, 4, 2},
    {STEP_SMOOTH, .reach = 6},
    {STEP_SMOOTH, .reach = 2},
    {STEP_END},
};

static const Step fast_refine[] = {
    {STEP_SWEEP, DOWN, 0, 2, 0, 2},
    {STEP_SMOOTH, .reach = 3},
    {STEP_END},
};

static const Step best_sharpen[] = {
    {STEP_SURVEY, DOWN, AROUND | TRY_DISTANT, 4, 4, 2},
    {STEP_SMOOTH, .reach = 4},
    {STEP_SWEEP, RIGHT, AROUND | TRY_NEAR_NORMAL, 4, 4, 2},
    {STEP_SMOOTH, .reach = 12},
    {STEP_SWEEP, UP, CLOSE, 4, 3, 1},
    {STEP_SMOOTH, .reach = 8},
    {STEP_SMOOTH, .reach = 2},
    {STEP_SMOOTH, .reach = 1},
    {STEP_END},
};

static const Step best_refine[] = {
    {STEP_SURVEY, DOWN, AROUND | TRY_DISTANT | TRY_SOURCE, 5, 3, 2},
    {STEP_SMOOTH, .reach = 8},
    {STEP_SWEEP, UP, CLOSE | TRY_SOURCE, 5, 3, 2},
    {STEP_SMOOTH, .reach = 3},
    {STEP_END},
};

static const Step nothing[] = {{STEP_END}};

static const Step paper_round[] = {
    {STEP_SURVEY, DOWN, 0, 0, 0, 1},
    {STEP_SWEEP, DOWN, PAPER, 0, 0, 1},
    {STEP_SURVEY, RIGHT, 0, 0, 0, 1},
    {STEP_SWEEP, RIGHT, PAPER, 0, 0, 1},
    {STEP_SURVEY, UP, 0, 0, 0, 1},
    {STEP_SWEEP, UP, PAPER, 0, 0, 1},
    {STEP_SURVEY, LEFT, 0, 0, 0, 1},
    {STEP_SWEEP, LEFT, PAPER, 0, 0, 1},
    {STEP_END},
};

static const Model photometric_model = {
    .slanted = true,
    .detail = {.knee = 9.2F, .sigma_mean = 10.6F, .chroma_weight = 1.7F},
    .window = {.side = NARROW_WINDOW, .sigma_colour = 16.0F, .sigma_space = 5.5F, .noise = 4.4F},
    .views = {.priors = true,
              .full_angle = 0.086F,
              .sigma_incident = 1.2F,
              .sigma_cost = 0.57F,
              .occluded_density = 0.5F,
              .change = 0.006F,
              .persistence = 0.76F,
              .cost_of_error = 0.09F},
    .energy = {.max_cost = 0.54F,
               .geometric_weight = 0.36F,
               .max_error = 1.6F,
               .hidden_cost = 0.55F,
               .hidden_error = 0.97F,
               .roughness_weight = 0.018F,
               .max_roughness = 1.4F,
               .sigma_neighbour = 23.0F,
               .hope = 0.62F},
    .search = {.settled_energy = 0.077F, .same_plane = 0.31F, .depth_share = 0.1F},
    .newton = {.gain = 1.2F,
               .damping = 0.027F,
               .max_step = 0.41F,
               .mismatch = 0.06F,
               .memory = 0.2F,
               .pull = 0.16F,
               .sigma_agreement = 0.84F},
    .smooth = {.sigma_likeness = 20.0F,
               .least_likeness = 0.03F,
               .tolerance = 0.15F,
               .tolerance_loose = 0.37F,
               .trust = 0.16F,
               .curvature = 0.0064F,
               .slope_stiffness = 0.4F,
               .diffusion = 0.09F},
    .support = {.min_angle = 0.009F,
                .min_area = 0.2F,
                .max_trip = 1.5F,
                .max_depth_gap = 0.0124F,
                .needed = 1,
                .unseen_vote = 0.44F,
                .denial_weight = 0.44F,
                .confidence_weight = 0.62F,
                .facing_weight = 0.3F,
                .neighbour_weight = 1.5F,
                .neighbour_bonus = 0.34F,
                .min_merit = 0.43F,
                .plain_deviation = 1.5F,
                .min_company = 0.75F},
};

/* With the sources' depths at hand, occlusions need less guarding against. */
static Model geometric_model(void)
{
    Model model = photometric_model;
    model.window.sigma_colour = 28.0F;
    model.window.noise = 5.5F;
    model.energy.max_cost = 1.2F;
    model.energy.roughness_weight = 0.045F;
    model.smooth.trust = 0.038F;
    return model;
}

static Settings default_settings(bool refining)
{
    return (Settings){.model = refining ? geometric_model() : photometric_model,
                      .fusion = {.depth_tolerance = 0.004,
                                 .max_parallax = 2,
                                 .max_coarseness = 2,
                                 .min_members = 1},
                      .sources = 8,
                      .max_sources = KERNEL_SOURCES,
                      .coarsest_side = 200,
                      .segment = 24,
                      .coarsest = refining ? (Schedule){refine, 1} : (Schedule){search, 3},
                      .middle = {spread, 1},
                      .second = {settle, 1},
                      .finest = {sharpen, 1}};
}

static Settings fast_settings(bool refining)
{
    Settings settings = default_settings(refining);
    settings.sources = settings.max_sources = 4;
    settings.coarsest = refining ? (Schedule){fast_refine, 1} : (Schedule){search, 2};

    settings.middle = settings.second;
    settings.second = (Schedule){fast_settle, 1};
    settings.finest = (Schedule){nothing, 1};
    return settings;
}

static Settings best_settings(bool refining)
{
    Settings settings = default_settings(refining);
    settings.sources = 12;
    settings.model.energy.hope = 0.35F;
    if (!refining) {
        settings.model.smooth.trust = 0.25F;
        settings.model.smooth.slope_stiffness = 0.2F;
    }
    settings.model.support.max_depth_gap = 0.007F;
    settings.model.support.confidence_weight = 0.45F;
    settings.model.support.min_merit = 0.31F;
    settings.fusion.depth_tolerance = 0.0025;
    settings.fusion.max_coarseness = 1.1;
    settings.coarsest = refining ? (Schedule){best_refine, 1} : (Schedule){search, 7};
    settings.second = settings.middle;
    settings.finest = (Schedule){best_sharpen, 1};
    return settings;
}

static const Model paper_model = {
    .slanted = true,
    .window = {.side = WIDE_WINDOW, .sigma_colour = 0.2F * 255, .sigma_space = 5, .noise = 1e-3F},
    .views = {.priors = true,
              .full_angle = (float)RADIANS(1),
              .sigma_incident = (float)RADIANS(45),
              .sigma_cost = 0.6F,
              .occluded_density = 0.5F,
              .change = 0.001F,
              .persistence = 1,
              .draws = 15},
    .energy = {.max_cost = 2,
               .geometric_weight = 0.5F,
               .max_error = 3,
               .hidden_cost = 2,
               .hidden_error = 3,
               .max_roughness = 1,
               .sigma_neighbour = 1},
    .search = {.depth_share = 1},
    .newton = {.damping = 1, .mismatch = 0.1F, .sigma_agreement = 1},
    .support = {.min_angle = (float)RADIANS(1),
                .min_area = 0.5F,
                .max_trip = 3,
                .max_depth_gap = INFINITY,
                .needed = 3},
};

static Settings paper_settings(bool refining)
{
    return (Settings){.model = paper_model,
                      .fusion = {0.01, 2, cos(RADIANS(10)), INFINITY, 3},
                      .sources = 20,
                      .max_sources = KERNEL_SOURCES,
                      .coarsest_side = INT_MAX,
                      .segment = 256,
                      .earlier_sweeps = 12,
                      .coarsest = {paper_round, refining ? 2 : 3}};
}

static void leave_out(Settings *settings, unsigned without)
{
    Model *model = &settings->model;
    model->slanted = !(without & WITHOUT_NORMALS);
    if (!model->slanted)
        settings->fusion.min_cosine = -INFINITY; /* each view's normals face its own camera */
    model->views.priors = !(without & WITHOUT_PRIORS);
    if (without & WITHOUT_TEMPORAL)
        model->views.persistence = 0;
    if (without & WITHOUT_BILATERAL)
        model->window.sigma_colour = model->window.sigma_space = INFINITY;
}

Settings settings_for(Preset preset, unsigned without, bool refining)
{
    Settings settings = (preset == PRESET_FAST    ? fast_settings
                         : preset == PRESET_BEST  ? best_settings
                         : preset == PRESET_PAPER ? paper_settings
                                                  : default_settings)(refining);
    leave_out(&settings, without);
    if (refining)
        settings.coarsest_side = INT_MAX;
    return settings;
}
