/* The readers behind model_read(), and what they share. */
#pragma once

#include "mvs/model/model.h"

/* These set the photographs' names, and leave their paths to the caller. */
bool read_colmap(const char *folder, bool with_points, Model *model);
bool read_colmap_text(const char *folder, bool with_points, Model *model);
bool read_colmap_binary(const char *folder, bool with_points, Model *model);
/* Gives the photographs the sources that a patch-match.cfg lists by name. */
bool read_patch_match_config(const char *path, Model *model);

/* These set the paths too. `images` may be NULL. */
bool read_mvsnet(const char *folder, const char *images, Model *model);
bool read_nerfstudio(const char *path, const char *images, Model *model);

/* Adds a photograph to fill in; NULL if the name is unfit or there are too many. */
Photo *model_add_photo(Model *model, const char *name, size_t length);
/* Fails unless the rotation is one, give or take rounding, and the translation is finite. */
bool photo_set_pose(Photo *photo, Mat3 rotation, Vec3 translation);
/* Ignores the photograph itself and repeats. */
void model_add_source(Model *model, int photo, int source);
/* Fails if there are none, or if a name repeats. */
bool model_sort_photos(Model *model);
/* After sorting; -1 if absent. */
int model_find_photo(const Model *model, const char *name);
