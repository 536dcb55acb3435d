/* The atoms of some consecutive frames, as one graph in space and time. */
#pragma once

#include "vseg/atoms.h"
#include "vseg/graph/sparse.h"

enum { LIGHTNESS_BINS = 12, HUE_BINS = 16, COLOUR_BINS = LIGHTNESS_BINS * HUE_BINS * HUE_BINS };
/* The voxels that a histogram of colour is taken to have in each bin before any is counted. */
#define COLOUR_PRIOR 100.0F

typedef struct {
    int frames, width, height;
    int count;
    int *first; /* frame t has the atoms from first[t] up to first[t + 1] */
    int *frame_of;
    Cues *cues;
    Shape *shapes;
    Link *links; /* weighted by contact, in pixels of border or their like */
    int link_count;
    int border_count; /* the links within frames come first */
    Sparse
        conductances; /* the links, weakened where the colour changes: labels spread along them */
    uint16_t *colour_bins;
} Volume;

/* Each frame but the first is linked to the one before it. */
Volume volume_new(const Atoms *const *frames, int count);
void volume_free(Volume *volume);

/* Gives each connected part of a label its own, and returns their number. */
int volume_split_parts(const Volume *volume, int *labels);
/* The number of voxels with each label. */
float *volume_sizes(const Volume *volume, const int *labels, int label_count);
/* Of one frame's distances from the dominant surface or motion. The median is the cue's noise. */
float volume_quantile(const Volume *volume, int frame, Cue cue, float share);

static inline float volume_voxels(const Volume *volume)
{
    return (float)volume->width * (float)volume->height * (float)volume->frames;
}
