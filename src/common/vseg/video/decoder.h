/* The pictures of a video file, a pipe or a folder of images, upright and in order. */
#pragma once

#include "image/raster.h"

typedef enum { PACKING_UNKNOWN, PACKING_SIDE_BY_SIDE, PACKING_TOP_BOTTOM } Packing;

typedef struct {
    const char *name; /* for messages */
    int rate[2];      /* frames a second, as a fraction */
    double aspect;    /* a pixel's width over its height */
    Packing packing;  /* from the stereo metadata, once a picture has been read */
    bool right_first;
} VideoFacts;

typedef struct Decoder Decoder;

/* "-" is standard input. Nothing but local files and pipes is ever opened. */
Decoder *decoder_open(const char *path);
/* Gives bytes of red, green, blue and one unused; after the last picture, an empty raster. */
bool decoder_read(Decoder *decoder, Raster *rgbx);
const VideoFacts *decoder_facts(const Decoder *decoder);
void decoder_close(Decoder *decoder);
