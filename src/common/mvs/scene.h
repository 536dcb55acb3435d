/* A scene as its streams describe it: an `mvs-scene` record that names the views, and an
 * `mvs-view` record for each (see formats/mvs.md). Rasters stay on disk until they are asked for.
 */
#pragma once

#include "mvs/view.h"

typedef struct {
    char *id; /* the same for all records of one scene, and for no other scene's */
    char **names;
    int count;
    View *views;
    Record header;
    Record *others; /* of types that we do not know, to pass on */
    int other_count;
} Scene;

/* Reads whole streams; standard input if none is named. Free the scene even if this fails. */
bool scene_load(Scene *scene, const TextList *paths);
/* Adds one record, which it may take over, to a scene that began zeroed. */
bool scene_add(Scene *scene, Record *record);
void scene_free(Scene *scene);
/* Begins a stream: the scene's record, then the records of unknown types. */
bool scene_write_header(const Scene *scene, Output *output);
/* In pixels. */
size_t scene_largest_view(const Scene *scene);
/* Each view's index among those present, in the order of the model that they came from; or -1.
 * COLMAP's files refer to images by it. The caller frees the list. */
int *scene_model_ranks(const Scene *scene);

Record scene_record_new(const char *id, int count, const char *const *names);
