/* An image in memory: rows from the top, channels interleaved, no padding. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum {
    SAMPLE_U8,
    SAMPLE_I8,
    SAMPLE_U16,
    SAMPLE_I16,
    SAMPLE_U32,
    SAMPLE_F32,
    SAMPLE_TYPES
} SampleType;

enum { RASTER_MAX_SIDE = 1 << 24, RASTER_MAX_PIXELS = 400000000, RASTER_MAX_CHANNELS = 64 };

typedef struct {
    int width, height, channels;
    SampleType type;
    union {
        void *data;
        uint8_t *u8;
        int8_t *i8;
        uint16_t *u16;
        int16_t *i16;
        uint32_t *u32;
        float *f32;
    };
    bool borrowed; /* the samples are another's, read-only, and perhaps not aligned */
} Raster;

/* For borrowed samples. */
typedef uint16_t LooseU16 __attribute__((aligned(1), may_alias));
typedef int32_t LooseI32 __attribute__((aligned(1), may_alias));

/* The samples are not zeroed. */
Raster raster_new(int width, int height, int channels, SampleType type);
Raster raster_zeroed(int width, int height, int channels, SampleType type);
/* Leaves it empty. Safe on an empty raster. */
void raster_free(Raster *raster);

/* Checks a size that was read from a file against the limits. */
bool raster_check_size(int64_t width, int64_t height, int64_t channels);

size_t sample_bytes(SampleType type);
/* As NumPy spells it. */
const char *sample_name(SampleType type);

static inline size_t raster_pixels(const Raster *raster)
{
    return (size_t)raster->width * (size_t)raster->height;
}

static inline size_t raster_bytes(const Raster *raster)
{
    return raster_pixels(raster) * (size_t)raster->channels * sample_bytes(raster->type);
}

/* Red, green or blue, in 8 bits, of a grey or RGB image of 8 or 16. */
static inline uint8_t raster_colour(const Raster *image, size_t pixel, int channel)
{
    size_t at = image->channels == 1 ? pixel : 3 * pixel + channel;
    return image->type == SAMPLE_U8 ? image->u8[at] : ((const LooseU16 *)image->data)[at] >> 8;
}
