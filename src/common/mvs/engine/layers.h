/* Between a view's record and a back end's memory. */
#pragma once

#include "mvs/engine/problem.h"
#include "mvs/view.h"

/* Builds the pyramid unless the settings are NULL. Any thread may use the frame once this returns.
 * Free it even if this fails. */
bool frame_load(const Backend *backend, const View *view, const Settings *settings, bool with_depth,
                Frame *frame);
void frame_free(const Backend *backend, Frame *frame);

bool colours_load(const View *view, Task *task);
bool maps_load(const View *view, const Task *task, Maps *maps);
/* Replaces the record's maps. */
void maps_store(const Backend *backend, const View *view, const Maps *maps, Record *record);
/* The maps of a view that has no source. */
void maps_store_empty(const View *view, Record *record);
