/* A scene's true depths: a pinhole model, gt/<image stem>.tif and `tolerance`. */
#pragma once

#include "image/raster.h"
#include "mvs/eval/points.h"
#include "mvs/model/model.h"
#include "mvs/pinhole.h"

typedef struct {
    const char *name;
    Pinhole camera; /* its world has the truth's origin */
    Raster depth;   /* 0 is unknown and infinity is sky; empty for a view without truth */
    Raster wanted;  /* 1 where the depth is known and another camera has the point in view */
} TrueView;

typedef struct {
    Model model;
    TrueView *views;
    int count;
    Vec3 origin;
    double tolerance[TOLERANCES];
} Truth;

/* Reads the tolerances from the folder if they are 0. Free the truth even if this fails. */
bool truth_read(const char *folder, const double tolerance[TOLERANCES], Truth *truth);
void truth_free(Truth *truth);
/* The true points: all, or the wanted ones. The caller frees the items. */
Points truth_points(const Truth *truth, bool wanted_only);

/* One channel of float32. */
bool read_depth_map(const char *path, Raster *depth);
