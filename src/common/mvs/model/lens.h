/* COLMAP's camera models. Pixel (c, r) has its centre at (c + 0.5, r + 0.5). */
#pragma once

#include "mvs/pinhole.h"

/* COLMAP's numbers for the models that we name. */
enum {
    LENS_PINHOLE = 1,
    LENS_OPENCV_FISHEYE = 5,
    LENS_FULL_OPENCV = 6,
    LENS_EQUIRECTANGULAR = 17,
    LENS_MODELS = 18,
    LENS_MAX_PARAMETERS = 16,
};

typedef struct {
    double x, y;
} Vec2;

/* The terms of all models. Those that a model lacks are 0. */
typedef enum {
    TERM_NONE,
    TERM_F,
    TERM_FX,
    TERM_FY,
    TERM_CX,
    TERM_CY,
    TERM_K1, /* radial */
    TERM_K2,
    TERM_K3,
    TERM_K4,
    TERM_K5,
    TERM_K6,
    TERM_D1, /* radial, in the denominator */
    TERM_D2,
    TERM_D3,
    TERM_P1, /* tangential */
    TERM_P2,
    TERM_SX1, /* thin prism */
    TERM_SX2,
    TERM_SY1,
    TERM_SY2,
    TERM_A, /* of the FOV, division and unified models */
    TERM_B,
    LENS_TERMS
} LensTerm;

typedef struct {
    int model;
    int width, height;
    double term[LENS_TERMS];
} Lens;

/* -1 if the name, in any letter case, is unknown. */
int lens_model_named(const char *name);
const char *lens_model_name(int model);
int lens_parameter_count(int model);

/* The parameters are in COLMAP's order. Fails if the size or a parameter is absurd. */
bool lens_make(int model, double width, double height, const double *parameters, Lens *lens);
void lens_parameters(const Lens *lens, double parameters[LENS_MAX_PARAMETERS]);

bool lenses_equal(const Lens *a, const Lens *b);
bool lens_is_pinhole(const Lens *lens);
/* The lens without its distortion, at the origin. */
Pinhole lens_pinhole(const Lens *lens);
/* The pixel of a ray in the camera's frame, or NaN. The ray must point forwards, except for an
 * equirectangular camera. */
Vec2 lens_project(const Lens *lens, Vec3 ray);
/* The ray (x, y, 1) of a pixel; NaN if there is none. */
Vec2 lens_unproject(const Lens *lens, Vec2 pixel);
