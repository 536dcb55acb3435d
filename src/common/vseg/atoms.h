/* Atoms: the small regions of a frame, of about 40 pixels, that every segmentation is made of. */
#pragma once

#include "image/raster.h"
#include "vseg/graph/links.h"

#include <math.h>

enum { MAX_ATOMS = 65536 };

typedef enum { CUE_COLOUR, CUE_DEPTH, CUE_MOTION, CUE_COUNT } Cue;
extern const char *const cue_names[];

/* One row of the stream's `cues` raster. Lengths are in pixels at the working size. */
typedef struct {
    float colour[3];    /* Lab */
    float motion[2];    /* in a frame's time, less the scene's dominant motion */
    float depth;        /* disparity, less the scene's dominant surface */
    float motion_trust; /* from 0, for no match, to 1 */
    float depth_trust;
    float back[2]; /* the shift to the previous frame */
} Cues;

enum { CUE_VALUES = sizeof(Cues) / sizeof(float) };

typedef struct {
    float area, x, y;
} Shape;

typedef struct {
    Raster map; /* each pixel's atom, 16 bits */
    int count;
    Cues *cues;
    Shape *shapes;
    Links borders; /* between atoms, weighted by length */
    Links past;    /* from an atom to those of the previous frame, weighted by overlap */
} Atoms;

/* Finds the shapes and borders from the map and the count. */
void atoms_measure(Atoms *atoms);
void atoms_link(Atoms *atoms, const Atoms *previous);
/* A 16-bit raster that gives each pixel of a map of atoms its atom's label. */
Raster labels_paint(const Raster *map, const int *labels);
void atoms_free(Atoms *atoms);

static inline float length_of(float x, float y)
{
    return sqrtf(x * x + y * y);
}

static inline float cue_distance(const Cues *a, const Cues *b, Cue cue)
{
    if (cue == CUE_DEPTH)
        return fabsf(a->depth - b->depth);
    if (cue == CUE_MOTION)
        return length_of(a->motion[0] - b->motion[0], a->motion[1] - b->motion[1]);
    float l = a->colour[0] - b->colour[0], u = a->colour[1] - b->colour[1];
    float v = a->colour[2] - b->colour[2];
    return sqrtf(l * l + u * u + v * v);
}

/* A mean of atoms: add each with its area, then finish with the total. Depth and motion count as
 * far as they are trusted. */
void cues_add(Cues *sum, const Cues *cues, float area);
void cues_finish(Cues *sum, float area);
