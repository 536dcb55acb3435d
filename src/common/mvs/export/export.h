/* Writes a stream's views as files that other programs read. */
#pragma once

#include "mvs/scene.h"

typedef enum { EXPORT_TIFF, EXPORT_PFM, EXPORT_PNG, EXPORT_PREVIEW, EXPORT_COLMAP } ExportFormat;
extern const char *const export_format_names[];

typedef struct {
    int format;         /* an ExportFormat */
    bool original_grid; /* give the maps the photographs' own, distorted pixels */
    double depth_unit;  /* of a PNG's whole numbers */
} ExportOptions;

/* `common->output` is the folder. */
bool export_views(const Scene *scene, const ExportOptions *options, const CommonOptions *common);
