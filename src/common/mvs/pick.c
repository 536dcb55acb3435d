#include "mvs/pick.h"

#include "mvs/worklist.h"

#include <stdlib.h>

static const Needs needs = {STAGE_SELECT, true};

bool pick_views(const Scene *scene, const CommonOptions *options, Output *output)
{
    Worklist list;
    bool ok = worklist_make(&list, scene, options, needs) && scene_write_header(scene, output);
    int *last_jobs = worklist_last_jobs(&list, scene);
    for (int i = 0; ok && i < scene->count; i++)
        if (last_jobs[i] >= 0 && view_present(&scene->views[i]))
            ok = record_write(&scene->views[i].record, output);
    free(last_jobs);
    free(list.views);
    return ok;
}

bool list_needs(const Scene *scene, const CommonOptions *options, FILE *file)
{
    Worklist list;
    bool ok = worklist_make(&list, scene, options, needs);
    for (int i = 0; ok && i < list.count; i++) {
        const View *view = &scene->views[list.views[i]];
        fprintf(file, "%d", list.views[i] + 1);
        for (int s = 0; s < view->source_count; s++)
            fprintf(file, " %d", view->sources[s] + 1);
        fputc('\n', file);
    }
    free(list.views);
    return ok;
}
