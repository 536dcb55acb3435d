/* COLMAP's dense workspace: sparse/, images/ and stereo/. */
#pragma once

#include "mvs/scene.h"

/* Writes the model and the lists of views. A model that is already there must be this scene's,
 * and is kept with its images; any other is refused, so that no project is overwritten. */
bool workspace_begin(const char *folder, const Scene *scene);
/* Writes the image, unless it is there, and the maps, if the view has any. */
bool workspace_add_view(const char *folder, const View *view);
