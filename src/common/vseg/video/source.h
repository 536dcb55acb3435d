/* The two eyes of a video, however they are stored. */
#pragma once

#include "base/options.h"
#include "vseg/clip.h"
#include "vseg/video/layout.h"

typedef struct Source Source;

/* One moment as it was decoded: a picture, or one for each file. */
typedef struct {
    Raster pictures[2];
} Exposure;

/* Reads ahead to find the layout and the bars, and sets the clip's sizes and rate. The working
 * size has at most that many pixels. */
Source *source_open(const TextList *paths, Layout layout, int working_pixels, Clip *clip);
/* After the last exposure it gives an empty one. */
bool source_read(Source *source, Exposure *exposure);
void source_close(Source *source);

/* The left view at its full size, with its bars. Any thread may call these. */
Raster source_view(const Source *source, const Exposure *exposure);
/* The content of the left eye (0) or the right, at the working size. */
Raster source_eye(const Source *source, const Exposure *exposure, int eye);
void exposure_free(Exposure *exposure);
