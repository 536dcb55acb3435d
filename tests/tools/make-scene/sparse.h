/* What structure from motion would make of the shots: a COLMAP text model. */
#pragma once

#include "shot.h"

typedef struct {
    const Shot *shots;
    int count;
    const char *extension; /* of the images, which are named by their numbers */
    int points;            /* to try for in each view */
    Vec3 origin;           /* where the world's origin lies in the model */
    double unit;           /* a metre, in the model's units */
} Survey;

/* The caller frees it. */
char *shot_name(int index, const char *extension);
bool write_sparse_model(const Survey *survey, const char *folder);
