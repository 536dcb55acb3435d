/* The names of files that are written for views. */
#pragma once

#include "mvs/scene.h"

/* Gives the length of each view's name without its extension, or with it where two files would
 * otherwise share a name. Fails if a name leads out of its folder. The caller frees the lengths. */
bool plan_file_names(const Scene *scene, int **lengths);
