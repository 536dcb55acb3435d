/* A random problem for the kernels, with its geometry also in double precision. */
#pragma once

#include "base/isa.h"
#include "base/random.h"
#include "mvs/engine/problem.h"

enum { RIG_WIDTH = 77, RIG_HEIGHT = 41, RIG_SOURCES = 3 };

typedef struct {
    double disparity, slope_x, slope_y;
} ExactPlane;

typedef struct {
    Backend backend;
    Settings settings;
    Frame frames[1 + RIG_SOURCES]; /* the reference first */
    int8_t details[1 + RIG_SOURCES][RIG_HEIGHT][RIG_WIDTH];
    Problem problem;
    Surface surface;
    double depth_gap; /* the disparity by which the sources' depth maps lie before the surface */
    void *memory[16];
    int allocations;
} Rig;

/* The surface is one plane, from which each pixel strays by up to `scatter` in disparity. */
Rig *rig_new(Random *random, Preset preset, double scatter);
void rig_free(Rig *rig);
/* Layers on the problem's grid, which last as long as the rig. */
void *rig_allocate(Rig *rig, int layers, size_t size);
Surface rig_surface(Rig *rig);

ExactPlane plane_at(const Surface *surface, size_t at);
double firmness_at(const Surface *surface, size_t at);
/* The sum of the differences of two pixels' grey and chroma. */
double colour_gap(const Rig *rig, size_t at, size_t other);
/* The point at an offset from a pixel, on the pixel's plane, in the reference's frame. */
Vec3 rig_point(const Rig *rig, int x, int y, ExactPlane plane, double dx, double dy);
/* Where a source sees that point, with pixel centres at whole coordinates. */
Vec3 rig_project(const Rig *rig, int source, Vec3 point);
/* Where the ray through such a position meets the source's depth map, in the reference's frame. */
Vec3 rig_source_point(const Rig *rig, int source, double u, double v);

#define FOR_EACH_PIXEL(x, y)             \
    for (int y = 0; y < RIG_HEIGHT; y++) \
        for (int x = 0; x < RIG_WIDTH; x++)

#define FOR_EACH_ISA(isa) \
    for (Isa isa = ISA_SCALAR; isa <= isa_widest() && isa_choose(isa_names[isa]); isa++)
