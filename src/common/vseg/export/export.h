/* From a stream to files that other programs read. */
#pragma once

#include "base/options.h"

typedef enum { EXPORT_LABELS, EXPORT_OVERLAY, EXPORT_CUES } VideoFormat;
extern const char *const video_format_names[];

typedef struct {
    int format;         /* a VideoFormat */
    const char *member; /* NULL for the ensemble's segmentation */
    const char *path;   /* a folder; for the overlay a file, or NULL */
    bool partial;
} VideoExport;

bool export_video(const TextList *streams, const VideoExport *options);
