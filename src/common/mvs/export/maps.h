/* A view's depths and normals, as they are exported. */
#pragma once

#include "mvs/view.h"

typedef struct {
    Raster depth;  /* float32 z; 0 is unknown */
    Raster normal; /* float32 unit x, y, z in the camera's frame; 0 where the depth is */
} ExportMaps;

/* Normals that the view lacks are found from its depths. Free the maps even if this fails. */
bool maps_read(const View *view, bool original_grid, ExportMaps *maps);
void maps_free(ExportMaps *maps);
