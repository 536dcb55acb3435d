/* The cues of each frame: colour, depth and motion, for each of its atoms. */
#pragma once

#include "vseg/clip.h"
#include "vseg/pool/matching.h"

/* A frame, with what is kept of its pixels until its neighbours have been matched to it. */
typedef struct {
    Frame *frame;
    Raster rgbx;
    FlowPyramid pyramid;
    Matcher matcher;
    Flow arriving, returning; /* from the previous frame, and back to it */
    AtomMatch *to_previous, *to_next;
    float surprise; /* how badly it matches the previous frame, from 0 to 1 */
} Analysis;

/* Sets the atoms' colours, once they are measured, and prepares to match them. */
void cues_set_colour(Analysis *analysis, const Plane lab[3]);
/* Changes the right eye's tint. */
void cues_set_depth(const Analysis *analysis, const Raster *right_rgbx);
/* Each of the two writes its own fields, so they may run at once. */
void cues_match_forward(Analysis *earlier, Analysis *later);
void cues_match_backward(const Analysis *earlier, Analysis *later);
/* Sets the shifts to the previous frame, and gives whether a new shot starts here instead. */
bool cues_follow(Analysis *earlier, Analysis *later);
/* Once both neighbours have had their turn. */
void cues_set_motion(const Analysis *analysis);
/* Leaves the frame. */
void analysis_free(Analysis *analysis);
