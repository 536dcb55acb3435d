/* What the host hands to the kernels. Pointers are to the back end's memory.
 *
 * The kernels see one level of the reference view's pyramid, upright or transposed, with pixel
 * centres at whole coordinates. Depth z appears as the disparity d = f B / z, where B is a typical
 * baseline: a plane's d is linear in the image, and one unit of it is about a pixel of parallax. */
#pragma once

#include "lanes/texture.h"
#include "mvs/engine/model.h"
#include "mvs/engine/schedule.h"

#include <stddef.h>

enum { KERNEL_SOURCES = 20 }; /* more would outgrow the 4 KB of a CUDA launch */

/* The layout of a level's arrays. The pitch counts elements and is a multiple of any lane count. */
typedef struct {
    int width, height, pitch;
} Grid;

/* A plane at each pixel, and its firmness: the inverse variance of its disparity. The two slopes
 * and the firmness are floats cut to their upper 16 bits. */
typedef struct {
    float *disparity;
    int32_t *slopes;
    int16_t *firmness;
} Surface;

/* A depth map, upright and at full size, in 16 bits. The code 0 is unknown; any other stands for
 * the float with the bits first + code * step. Two bytes of padding follow. */
typedef struct {
    uint16_t *codes;
    int width, height;
    int32_t first, step;
} DepthCodes;

typedef struct {
    float row[3][4];
} Projection;

typedef struct {
    Texture texture;     /* its size is also the frame of (u, v) */
    Projection forward;  /* (x, y, 1, d) to (u, v, 1), up to scale */
    Projection backward; /* (u z, v z, z, 1) to (x, y, 1) / d, for the source's own depth z */
    float centre[3];     /* in the reference's frame, in the unit of 1 / d */
    float depth_scale;   /* pixels of the depth map for each of the texture */
    DepthCodes depth;    /* without codes in the photometric stage */
} Source;

typedef struct {
    Grid grid;
    bool transposed;
    float fx, fy, cx, cy;
    float depth_unit;         /* f B */
    float lowest, highest;    /* the disparities to search */
    float floor, ceiling;     /* the disparities allowed */
    const int32_t *reference; /* bytes: grey (0 where masked), two of chroma, detail */
    const int16_t *gradient;  /* bytes: of the detail in x and in y */
    uint8_t *visibility;      /* a layer for each source: the probability that it sees the pixel */
    uint8_t *prior;           /* likewise: the product of the geometric priors */
    Model model;
    int source_count;
    Source sources[KERNEL_SOURCES];
} Problem;

/* A view's rasters as the stream holds them (see Layer), without padding. NULL where absent. */
typedef struct {
    float *depth;
    uint8_t *normal, *visibility, *confidence, *support;
    int visibility_channels;
    uint32_t source_bits[KERNEL_SOURCES]; /* each source's bit in the visibility */
} Maps;

typedef struct {
    Problem problem;
    Surface from, to;
    Step step;
    int segment, shift; /* the segments' length, and how many rows the first one lacks */
    float perturbation;
    uint32_t seed;
} SweepArguments;

typedef struct {
    Grid grid;
    const uint8_t *costs;
    uint8_t *visibility;
    ViewModel model;
    float persistence; /* the probability that visibility is as it was at the last inference */
} InferArguments;

typedef struct {
    Grid grid;
    const int32_t *reference;
    Surface from, to;
    Model model;
    int stride;
} SmoothArguments;

typedef struct {
    Problem problem;
    Surface surface;
    uint32_t seed;
} SurfaceArguments;

typedef struct {
    Problem problem;
    Surface surface;
    Maps maps;
} MapArguments;

typedef struct {
    Problem problem;
    float *disparities;
    int16_t *merits; /* floats cut to their upper 16 bits */
    uint8_t *supporters;
    Maps maps;
} FilterArguments;

/* From one grid to another, for a number of layers that follow each other in memory. */
typedef struct {
    Grid from_grid, to_grid;
    const void *from;
    void *to;
} CopyArguments;

typedef struct {
    Grid from_grid, to_grid;
    Surface from, to;
    const int32_t *from_reference, *to_reference;
} ResampleArguments;

typedef struct {
    Grid grid;
    const uint8_t *image, *mask; /* the mask may be NULL */
    int channels, sample_bytes;
    float black, gain, chroma_gain;
    void *to;
} PictureArguments;

typedef struct {
    Grid grid;
    const float *grey;
    uint8_t *detail;
    DetailModel model;
} DetailArguments;

typedef struct {
    Grid grid;
    Texture texture;
    int32_t *reference; /* already holds the colour */
    int16_t *gradient;
} ReferenceArguments;

/* Each kernel is a function of its arguments, a first column and a row. */
#define FOR_EACH_KERNEL(X)                  \
    X(convert_to_grey, PictureArguments)    \
    X(convert_to_colour, PictureArguments)  \
    X(halve_grey, CopyArguments)            \
    X(halve_colour, CopyArguments)          \
    X(extract_detail, DetailArguments)      \
    X(pack_reference, ReferenceArguments)   \
    X(transpose_floats, CopyArguments)      \
    X(transpose_bytes, CopyArguments)       \
    X(transpose_surface, ResampleArguments) \
    X(enlarge_bytes, CopyArguments)         \
    X(enlarge_surface, ResampleArguments)   \
    X(start_at_random, SurfaceArguments)    \
    X(weigh_priors, SurfaceArguments)       \
    X(estimate_normals, MapArguments)       \
    X(start_from_maps, MapArguments)        \
    X(sweep_narrow, SweepArguments)         \
    X(sweep_wide, SweepArguments)           \
    X(infer_visibility, InferArguments)     \
    X(smooth_surface, SmoothArguments)      \
    X(write_maps, MapArguments)             \
    X(count_support, FilterArguments)       \
    X(clear_unsupported, FilterArguments)

#define KERNEL_ID(name, Arguments) RUN_##name,
typedef enum { FOR_EACH_KERNEL(KERNEL_ID) KERNEL_COUNT } KernelId;

/* The rows of infer_visibility that one call covers. */
enum { CHAIN_ROWS = 48 };
