/* Pictures of labels and cues, for people to look at. */
#pragma once

#include "vseg/atoms.h"

/* Tints each segment with its label's colour, and outlines it in white. */
void paint_overlay(const Raster *rgbx, const Raster *labels);
/* An RGB picture at the working size. */
Raster paint_cue(const Atoms *atoms, Cue cue);
