/* A camera model, as structure from motion leaves it: posed photographs and sparse points. */
#pragma once

#include "mvs/model/lens.h"
#include "mvs/sparse/shelves.h"

enum { MODEL_MAX_PHOTOS = 1000000, MODEL_MAX_NAME = 1024 };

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

/* The photographs are in the order of their names, so that the order within a file has no effect.
 */
typedef struct {
    Photo *photos;
    int photo_count;
    Shelves *points; /* a shelf for each photograph; NULL if the model has no points */
} Model;

typedef struct {
    const char *model;  /* a model's folder or file, or a project's folder */
    const char *images; /* NULL for the usual places */
    const char *masks;  /* NULL for the usual places */
    const char *depths; /* NULL for none */
    bool cameras_only;  /* a COLMAP model's points and images are not wanted */
} ModelPaths;

/* Reads COLMAP's, MVSNet's or nerfstudio's files. Free the model even if this fails. */
bool model_read(const ModelPaths *paths, Model *model);
void model_free(Model *model);

/* The path of an image's depth map in a folder, under any usual name; or NULL. The caller frees it.
 */
char *find_depth_map(const char *folder, const char *name);
