/* A photograph at each power-of-two scale, in a back end's memory, ready to be matched. */
#pragma once

#include "image/raster.h"
#include "mvs/engine/backend.h"

enum { MAX_LEVELS = 12 };

typedef struct {
    Grid grid;
    uint8_t *guide;
    Texture textures[2]; /* upright, and transposed where the settings sweep sideways */
} Level;

typedef struct {
    int count, first_transposed;
    Level levels[MAX_LEVELS]; /* the full size first */
} Pyramid;

/* The mask may be empty. */
Pyramid pyramid_build(const Backend *backend, const Settings *settings, const Raster *image,
                      const Raster *mask);
void pyramid_free(const Backend *backend, Pyramid *pyramid);

/* A level as Problem.reference holds it. The caller releases it. */
int32_t *pack_level(const Backend *backend, const Level *level, bool transposed);
