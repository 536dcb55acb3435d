/* All that tells one preset from another. The kernels' headers define the symbols. */
#pragma once

#include "base/tool.h"
#include "mvs/ablation.h"

enum { NARROW_WINDOW = 5, WIDE_WINDOW = 11 };

typedef struct {
    /* images.h */
    float detail_knee;   /* grey levels at which detail is compressed; 0 matches plain grey */
    float detail_sigma;  /* grey levels beyond which a neighbour leaves the local mean */
    float chroma_weight; /* of colour against grey in the bilateral weights */
                         /* window.h */
    int window_side, window_step;
    float sigma_grey, sigma_space; /* of the bilateral weights */
    float noise;                   /* a variance that counts as no texture */
    /* warp.h */
    bool priors;
    float full_angle;     /* the triangulation angle from which its prior is 1, in radians */
    float sigma_incident; /* radians */
    /* visibility.h */
    float sigma_cost, occluded_density, stay; /* sigma, the density U and gamma */
    float persistence;                        /* how far lambda rises from 1/2 towards 1 */
    /* sweep.h */
    bool slanted;
    int draws;                         /* Monte-Carlo draws; 0 takes the likeliest views */
    float max_cost;                    /* where the photometric cost is truncated */
    float geometric_weight, max_error; /* eta and psi_max */
    float roughness_weight, max_roughness;
    float settled_cost; /* pixels below it try no random planes */
    float same_plane;   /* hypotheses within this disparity of the best are not scored */
    float hope;         /* the share of their present cost that unscored views are taken to keep */
    bool newton;
    /* support.h */
    float support_angle, support_area, support_error;
    int support_needed;
    float t[64];
} Model;

/* The hypotheses of a sweep. */
enum {
    TRY_PREVIOUS = 1 << 0, /* the plane just found at the pixel before */
    TRY_CLOSE =
        1 << 1, /* the most promising of those that the last sweep found around the pixel, */
    TRY_MIDWAY = 1 << 2, /* at 1, 3 and 9 times the step's reach */
    TRY_DISTANT = 1 << 3,
    TRY_SOURCE = 1 << 4, /* the depth that a source has there */
    TRY_RANDOM_DEPTH = 1 << 5,
    TRY_RANDOM_NORMAL = 1 << 6,
    TRY_RANDOM_PLANE = 1 << 7,
    TRY_NEAR_DEPTH = 1 << 8,
    TRY_NEAR_NORMAL = 1 << 9,
    TRY_END = 1 << 10
};

typedef enum { STEP_END, STEP_SURVEY, STEP_SWEEP, STEP_SMOOTH } Action;
typedef enum { DOWN, UP, RIGHT, LEFT } Direction;

/* A survey scores the present planes in all sources and infers visibility along the direction. */
typedef struct {
    Action action;
    Direction direction;
    int tries;   /* of a sweep */
    int views;   /* that a sweep scores at each pixel */
    int reach;   /* the distance of a sweep's neighbours, or between the taps of smoothing */
    int spacing; /* between the samples of a window */
} Step;

typedef struct {
    const Step *steps; /* ends with STEP_END */
    int rounds;
} Schedule;

/* See fuse/clusters.c. */
typedef struct {
    double depth_tolerance; /* relative */
    double max_error;       /* of the reprojection, in pixels */
    double min_cosine;      /* between the normals */
    double
        max_coarseness; /* a seed gives way to a pixel that is this much smaller on the surface */
    int min_members;
} FusionRules;

typedef struct {
    Model model;
    FusionRules fusion;
    int max_sources;
    int coarsest_side;  /* the pyramid starts where the longer side is at most this */
    int segment;        /* the rows that a sweep propagates along at a stretch */
    int earlier_sweeps; /* that count towards the narrowing of perturbations */
    Schedule coarsest, middle, second, finest;
} Settings;

/* `refining` gives the settings of a pass that starts from maps. */
Settings settings_for(Preset preset, unsigned without, bool refining);

int level_count(const Settings *settings, int width, int height);
Schedule level_schedule(const Settings *settings, int level, int count);
int count_surveys(Schedule schedule);
bool sweeps_sideways(Schedule schedule);

static inline bool is_sideways(Step step)
{
    return step.direction == RIGHT || step.direction == LEFT;
}
