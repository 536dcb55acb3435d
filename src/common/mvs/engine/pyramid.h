/* A photograph at each power-of-two scale, in a back end's memory, ready to be matched. */
#pragma once

#include "image/raster.h"
#include "mvs/engine/backend.h"

enum { MAX_LEVELS = 12 };

/* The detail that is correlated; the full size first. */
typedef struct {
    int count; /* of the levels that are solved */
    int first_transposed, last;
    Texture textures[MAX_LEVELS][2]; /* upright, and transposed where the settings sweep sideways */
} Pyramid;

Pyramid pyramid_build(const Backend *backend, const Settings *settings, const Raster *image);
void pyramid_free(const Backend *backend, Pyramid *pyramid);

/* The colours that only a reference view needs. The mask may be empty. The caller releases them. */
void colours_build(const Backend *backend, const Settings *settings, const Raster *image,
                   const Raster *mask, int32_t *colours[MAX_LEVELS]);
