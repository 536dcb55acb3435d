/* Which of a scene's views a tool works on, and whether the input holds all that they need. */
#pragma once

#include "mvs/scene.h"

typedef struct {
    Stage stage;  /* that the chosen views must have reached */
    bool sources; /* their sources must be there too, at that stage */
} Needs;

typedef struct {
    int *views; /* indices, rising */
    int count;
} Worklist;

/* Applies --view and --shard. Missing views are an error that names them, unless --partial, which
 * leaves them out. The caller frees `views`, even if this fails. */
bool worklist_make(Worklist *list, const Scene *scene, const CommonOptions *options, Needs needs);

/* For each view, the last place in the list that needs it, as itself or as a source; or -1. The
 * caller frees the result. */
int *worklist_last_jobs(const Worklist *list, const Scene *scene);
/* Gives up the rasters, and so the temporary disk, of the views that no later job needs. */
void worklist_release(const Worklist *list, const int *last_jobs, int job, Scene *scene);
