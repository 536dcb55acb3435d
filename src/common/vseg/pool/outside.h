/* Members from outside: folders of label maps, such as a network's masks. */
#pragma once

#include "vseg/clip.h"
#include "vseg/folder.h"

/* The frame's map at the working size. Void, and a frame without a file, become 0: unlabelled.
 * In a black and white mask, white becomes 1. */
bool outside_read(const LabelFolder *folder, const Clip *clip, int frame, Raster *labels);
/* Splits atoms, which are not yet measured, where the labels change, while there is room. */
void outside_split_atoms(const Raster *labels, Atoms *atoms);
void outside_label_atoms(const Raster *labels, const Atoms *atoms, int *member);
