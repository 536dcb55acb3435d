/* The numbers of the kernels' formulas, under the header that defines their symbols. Disparities
 * are in pixels of the level, and colour distances in grey levels. */
#pragma once

#include <stdbool.h>

enum { NARROW_WINDOW = 5, WIDE_WINDOW = 11 };

/* images.h */
typedef struct {
    float knee;          /* 0 matches plain grey */
    float sigma_mean;    /* grey levels beyond which a neighbour leaves the local mean */
    float chroma_weight; /* against grey, in colour distances */
} DetailModel;

/* window.h */
typedef struct {
    int side;
    float sigma_colour, sigma_space;
    float noise;
} WindowModel;

/* priors.h, visibility.h and views.h */
typedef struct {
    bool priors;
    float full_angle, sigma_incident; /* radians */
    float sigma_cost, occluded_density;
    float change;        /* 1 - gamma */
    float persistence;   /* how far lambda rises from 1/2 towards 1 */
    float cost_of_error; /* what a pixel of psi adds to a source's cost */
    int draws;           /* 0 takes the likeliest views */
} ViewModel;

/* energy.h */
typedef struct {
    float max_cost, geometric_weight, max_error;
    float hidden_cost, hidden_error; /* c_max and psi where a source has something in front */
    float roughness_weight, max_roughness, sigma_neighbour;
    float hope;
} EnergyModel;

/* hypotheses.h */
typedef struct {
    float settled_energy; /* pixels below it try no random planes */
    float same_plane;     /* planes within this gap of the best are not scored */
    float depth_share;    /* of the perturbation epsilon */
} SearchModel;

/* newton.h */
typedef struct {
    float gain, damping, max_step;
    float mismatch, memory, pull, sigma_agreement;
} NewtonModel;

/* smooth.h */
typedef struct {
    float sigma_likeness, least_likeness;
    float tolerance, tolerance_loose;
    float trust, curvature, slope_stiffness, diffusion;
} SmoothModel;

/* support.h */
typedef struct {
    float min_angle, min_area, max_trip, max_depth_gap;
    int needed;
    float unseen_vote; /* of a source that agrees but is not marked as seeing the pixel */
    float denial_weight, confidence_weight, facing_weight, neighbour_weight, neighbour_bonus;
    float min_merit;
    float plain_deviation, min_company; /* in grey levels, and in supporters */
} SupportModel;

typedef struct {
    bool slanted;
    DetailModel detail;
    WindowModel window;
    ViewModel views;
    EnergyModel energy;
    SearchModel search;
    NewtonModel newton;
    SmoothModel smooth;
    SupportModel support;
} Model;
