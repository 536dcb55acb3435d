/* A picture of a view: its image, depths and normals side by side. */
#pragma once

#include "mvs/export/maps.h"

Raster preview_render(const Raster *image, const ExportMaps *maps);
