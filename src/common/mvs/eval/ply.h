/* Reads the positions in a PLY file: text, or binary and little-endian. */
#pragma once

#include "mvs/eval/points.h"

/* "-" is standard input. The caller frees the points' items, even if this fails. */
bool ply_read_points(const char *path, Vec3 origin, Points *points);
