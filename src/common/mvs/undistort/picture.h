/* A photograph's files, read into the forms that views hold. */
#pragma once

#include "image/raster.h"
#include "mvs/model/model.h"

typedef struct {
    Raster image; /* grey or RGB, of 8 or 16 bits */
    Raster mask;  /* 0 or 255, of any size; empty if nothing is masked */
    Raster depth; /* of any size; empty if there is none */
} Picture;

/* Checks, without decoding, that the files are whole and fit the camera. Gives a hash of them. */
bool picture_check(const Photo *photo, uint64_t *hash);
/* Depths are multiplied by the unit. Free the picture even if this fails. */
bool picture_read(const Photo *photo, double depth_unit, Picture *picture);
void picture_free(Picture *picture);
