/* Writes a video. */
#pragma once

#include "vseg/clip.h"

typedef struct Encoder Encoder;

/* The name's ending chooses the container, and that the codec. Without a name it is y4m. */
Encoder *encoder_open(const char *path, const Clip *clip, Output *output);
bool encoder_write(Encoder *encoder, const Raster *rgbx);
/* Completes the video if `ok`, and gives whether it is whole. Safe on NULL. */
bool encoder_close(Encoder *encoder, bool ok);
