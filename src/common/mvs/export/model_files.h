/* A scene as COLMAP's binary model, with a PINHOLE camera for each view. */
#pragma once

#include "mvs/scene.h"

/* The folder must not exist. It appears once its three files are whole. */
bool write_model_files(const char *folder, const Scene *scene);
