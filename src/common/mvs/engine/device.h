/* The choice between the CPU and a GPU. */
#pragma once

#include "mvs/engine/backend.h"

/* Follows --device, and says what `auto` chose. */
bool device_open(const CommonOptions *options, Backend *backend);
