/* A made-up world of simple solids, in metres, with z up. */
#pragma once

#include "base/random.h"
#include "mvs/pinhole.h"

typedef enum { WORLD_YARD, WORLD_ROOM, WORLD_STREET, WORLD_PLANE, WORLD_STEPS, WORLD_POLE } Kind;
extern const char *const kind_names[];

typedef struct {
    Vec3 colour;
    double contrast; /* of the texture; near 0 for a plain surface */
    double grain;    /* the size of its largest features */
    double gloss;
} Paint;

typedef enum { SHAPE_BOX, SHAPE_BALL, SHAPE_COLUMN } Shape;

/* A unit cube, ball or upright cylinder that is stretched, turned and moved. */
typedef struct {
    Shape shape;
    Vec3 centre, half_size;
    Mat3 turn; /* from the world's axes to the solid's */
    Paint paint;
    int only_view; /* a passer-by is in one view; -1 for what stays */
} Solid;

typedef struct {
    Kind kind;
    uint64_t seed;
    int views;
    double step;         /* degrees between views, as seen from the subject */
    double distance;     /* from the cameras to the subject */
    double tolerance[2]; /* fine and coarse */
    Solid *solids;
    int count;
} World;

/* A step of 0 is chosen to suit the world. The caller frees `solids`. */
World world_make(Kind kind, uint64_t seed, int views, double step);
Pose world_camera(const World *world, int view);
