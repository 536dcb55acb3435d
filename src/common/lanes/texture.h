/* An image of signed bytes, stored as its back end samples it best. */
#pragma once

#include <stdint.h>

/* A window may reach this far from its centre, in pixels. Beyond the image the edge repeats. */
enum { TEXTURE_REACH = 20 };

/* On a CPU the texel of (x, y) holds that pixel and the one below, so the four bytes at its address
 * are all that a bilinear sample needs. The margin also lets a block of rows be loaded around it.
 */
enum { TEXTURE_MARGIN = TEXTURE_REACH + 10 };

typedef struct {
    uint8_t *texels; /* CPU: the texel of pixel (0, 0). GPU: the allocation */
    uint64_t object; /* GPU: a CUDA texture object */
    int width, height;
    int pitch; /* texels from one row to the next */
} Texture;
