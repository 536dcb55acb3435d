/* The choice between the CPU and a GPU. */
#pragma once

#include "mvs/engine/backend.h"

bool device_open(const CommonOptions *options, Backend *backend);
/* Says what `--device auto` chose. */
void device_announce(const CommonOptions *options, const Backend *backend);
/* Limits the workers and spare views to the threads, and to the memory for views of this size. */
void device_fit(Backend *backend, size_t pixels);
