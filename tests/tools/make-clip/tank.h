/* A fish tank seen by two eyes. Lengths are in heights of the picture. */
#pragma once

#include "base/linear.h"
#include "image/raster.h"

enum { MAX_FISH = 8 };

typedef enum { KIND_PLAIN, KIND_STILL, KIND_FLAT, KIND_CAMOUFLAGE } Kind;

typedef struct {
    Raster skin; /* floats: red, green, blue and cover */
    double x, y, length, disparity;
    double heading, pace, phase;
} Fish;

typedef struct {
    Kind kind;
    double width;
    Raster backdrop;
    Fish fish[MAX_FISH]; /* from the furthest */
    int count;
} Tank;

/* The textures suit a picture of that size in pixels. */
Tank tank_new(Kind kind, int fish, int seed, int width, int height);
void tank_free(Tank *tank);

/* Paints one eye's view into float RGB, and each pixel's fish, from 1, into bytes. */
void tank_render(const Tank *tank, int frame, int eye, const Raster *rgb, const Raster *labels);
