/* The pinhole views that stand for a photograph, and the warps between the two. */
#pragma once

#include "mvs/undistort/warp.h"
#include "mvs/view.h"

enum { MAX_CANVASES = 6 };

typedef struct {
    Pinhole camera;   /* its pose takes the photograph's camera frame to the view's */
    Lens lens;        /* the photograph's */
    double reach;     /* the squared radius of (X/Z, Y/Z) beyond which the lens folds back */
    double scale;     /* below 1 if a size limit shrank the view */
    const char *face; /* of a panorama; else NULL */
} Canvas;

/* Gives the number of canvases: six for a panorama, else one. A `max_size` of 0 is no limit. */
bool canvases_plan(const Lens *lens, int max_size, Canvas canvases[MAX_CANVASES], int *count);
/* Which of them best sees a ray in the photograph's frame. */
int canvas_facing(const Lens *lens, Vec3 ray);

/* The warps point to the canvas. */
Warp canvas_from_photograph(const Canvas *canvas);
Warp photograph_from_canvas(const Canvas *canvas);

/* Notes the photograph's lens in a view's record, unless the view has the photograph's pixels. */
void canvas_store(const Canvas *canvas, Record *record);
/* The reverse; fails for a face of a panorama. */
bool canvas_load(Canvas *canvas, const View *view);
