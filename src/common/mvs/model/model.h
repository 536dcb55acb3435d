/* A camera model, as structure from motion leaves it: posed photographs and sparse points. */
#pragma once

#include "mvs/model/lens.h"

#include <stddef.h>
#include <stdint.h>

enum { MODEL_MAX_PHOTOS = 1000000, MODEL_MAX_POINTS = 200000000, MODEL_MAX_NAME = 1024 };

typedef struct {
    char *name;
    char *path;
    char *mask_path, *depth_path; /* NULL for none */
    int64_t id;                   /* in the model's files */
    int position;                 /* in the model's list, from 0 */
    Lens lens;
    Mat3 rotation; /* world to camera: x right, y down, z forwards */
    Vec3 translation;

    int *sources, source_count; /* if the model lists them */
    double nearest, farthest;   /* 0 if not given */
} Photo;

typedef struct {
    Vec3 position;
    int64_t id;
    size_t first; /* of its observers */
    int count;
} ModelPoint;

/* The photographs are in the order of their names and the points in that of their ids, so that the
 * order within a file has no effect. */
typedef struct {
    Photo *photos;
    int photo_count;
    ModelPoint *points;
    int point_count;
    int *observers; /* indices of photographs */
    size_t observer_count;
} Model;

typedef struct {
    const char *model;  /* a model's folder or file, or a project's folder */
    const char *images; /* NULL for the usual places */
    const char *masks;  /* NULL for the usual places */
    const char *depths; /* NULL for none */
    bool cameras_only;  /* the images of a COLMAP model need not exist */
} ModelPaths;

/* Reads COLMAP's, MVSNet's or nerfstudio's files. Free the model even if this fails. */
bool model_read(const ModelPaths *paths, Model *model);
void model_free(Model *model);
void model_free_points(Model *model);

/* The path of an image's depth map in a folder, under any usual name; or NULL. The caller frees it.
 */
char *find_depth_map(const char *folder, const char *name);
