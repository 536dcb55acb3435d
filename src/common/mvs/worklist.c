#include "mvs/worklist.h"

#include "base/memory.h"

#include <string.h>

enum { NAMES_SHOWN = 8 };

static bool mark_named(const Scene *scene, const char *name, bool *chosen)
{
    for (int i = 0; i < scene->count; i++)
        if (strcmp(scene->views[i].name, name) == 0)
            return chosen[i] = true;
    return fail("the scene has no view named %s; 'stereopipe-info --names' lists them", name);
}

/* A shard is a run of views, for neighbours in the list tend to share their sources. */
static bool mark_chosen(const Scene *scene, const ViewChoice *choice, bool *chosen)
{
    for (int i = 0; i < choice->names.count; i++)
        if (!mark_named(scene, choice->names.items[i], chosen))
            return false;
    for (int i = 0; i < scene->count; i++)
        chosen[i] =
            (chosen[i] || !choice->names.count) &&
            (!choice->shards || (int64_t)i * choice->shards / scene->count == choice->shard - 1);
    return true;
}

static bool check_present(const Scene *scene, const bool *needed)
{
    char names[ERROR_SIZE / 2] = "";
    int missing = 0;
    for (int i = 0; i < scene->count; i++)
        if (needed[i] && !view_present(&scene->views[i]) && ++missing <= NAMES_SHOWN)
            snprintf(names + strlen(names), sizeof names - strlen(names), "%s%s",
                     missing > 1 ? ", " : "", scene->views[i].name);
    return !missing || fail("the input is short: %d of the scene's %d views %s missing (%s%s); "
                            "--partial goes on without",
                            missing, scene->count, missing > 1 ? "are" : "is", names,
                            missing > NAMES_SHOWN ? ", ..." : "");
}

static bool check_stage(const View *view, Stage stage)
{
    if (!view_present(view) || view->stage >= stage)
        return true;
    Stage skipped = view->stage == STAGE_PATCHMATCH ? stage : view->stage + 1;
    error_set("it comes from mvs-%s and has not been through mvs-%s", stage_names[view->stage],
              stage_names[skipped]);
    return fail_in_view(view);
}

bool worklist_make(Worklist *list, const Scene *scene, const CommonOptions *options, Needs needs)
{
    bool *needed = allocate(scene->count, sizeof *needed);
    bool ok = mark_chosen(scene, &options->views, needed);
    *list = (Worklist){.views = allocate(scene->count, sizeof *list->views)};
    for (int i = 0; i < scene->count; i++)
        if (needed[i] && view_present(&scene->views[i]))
            list->views[list->count++] = i;
    for (int i = 0; needs.sources && i < list->count; i++) {
        const View *view = &scene->views[list->views[i]];
        for (int s = 0; s < view->source_count; s++)
            needed[view->sources[s]] = true;
    }
    for (int i = 0; ok && i < scene->count; i++)
        ok = !needed[i] || check_stage(&scene->views[i], needs.stage);
    ok = ok && (options->partial || check_present(scene, needed));
    free(needed);
    return ok;
}

int *worklist_last_jobs(const Worklist *list, const Scene *scene)
{
    int *last_jobs = allocate(scene->count, sizeof *last_jobs);
    memset(last_jobs, -1, scene->count * sizeof *last_jobs);
    for (int job = 0; job < list->count; job++) {
        const View *view = &scene->views[list->views[job]];
        last_jobs[list->views[job]] = job;
        for (int s = 0; s < view->source_count; s++)
            last_jobs[view->sources[s]] = job;
    }
    return last_jobs;
}

void worklist_release(const Worklist *list, const int *last_jobs, int job, Scene *scene)
{
    const View *view = &scene->views[list->views[job]];
    for (int s = -1; s < view->source_count; s++) {
        int used = s < 0 ? list->views[job] : view->sources[s];
        if (last_jobs[used] == job)
            record_remove_binary(&scene->views[used].record);
    }
}
