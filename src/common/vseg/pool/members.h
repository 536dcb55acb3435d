/* The members of the pool. Each gives a new array with a label, from 0, for each atom. */
#pragma once

#include "vseg/pool/tracks.h"
#include "vseg/pool/watershed.h"
#include "vseg/volume.h"

typedef enum {
    MEMBER_CONTOURS,
    MEMBER_COLOUR,
    MEMBER_DEPTH,
    MEMBER_MOTION,
    MEMBER_TUBES, /* the first of those that span frames */
    MEMBER_TRAJECTORIES,
    MEMBER_LAYERS, /* the first of those that the paper lacks */
    MEMBER_FIGURES,
    MEMBER_SUBJECT,
    OWN_MEMBERS
} Member;

/* Of one frame. */
int *segment_contours(const Atoms *atoms, const Gradients *gradients);
int *segment_slic(const Atoms *atoms, Cue cue);

/* Of a window of frames. */
int *segment_tubes(const Volume *volume);
int *segment_trajectories(const Volume *volume, const TrackPoints *const *frames, bool with_depth);
int *segment_figures(const Volume *volume);
int *segment_subject(const Volume *volume);
