/* Where the eyes lie in a picture, and the black bars around them. */
#pragma once

#include "vseg/picture.h"
#include "vseg/video/decoder.h"

typedef enum {
    LAYOUT_AUTO,
    LAYOUT_SBS,
    LAYOUT_TB,
    LAYOUT_HALF_SBS,
    LAYOUT_HALF_TB,
    LAYOUT_MONO
} Layout;
extern const char *const layout_names[];

typedef struct {
    Box view[2];    /* the first eye and the second; with one eye, both are the whole picture */
    Box content[2]; /* the same without their bars, and of one size */
} Eyes;

/* Whether a picture is bright and varied enough to judge by. */
bool picture_is_telling(const Raster *rgbx);
/* A bar is black in all the pictures. Without any picture but the size's, there are none. */
Eyes find_eyes(Layout layout, const Raster *size, const Raster *pictures, int count);
/* By the packing if it is known, else by how alike the halves are. */
Layout choose_layout(Packing packing, const Raster *size, const Raster *pictures, int count);
