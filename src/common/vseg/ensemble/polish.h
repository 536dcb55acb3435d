/* Moves a segmentation's boundaries to where the segments' colours end. */
#pragma once

#include "vseg/volume.h"

/* The labels are below `count`. */
void polish_segments(const Volume *volume, int *labels, int count);
