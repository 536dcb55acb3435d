#include "mvs/select/select.h"

#include "base/jobs.h"
#include "base/memory.h"
#include "base/progress.h"
#include "mvs/engine/settings.h"
#include "mvs/select/corners.h"
#include "mvs/select/match.h"
#include "mvs/select/rank.h"

#include <omp.h>

enum { FEWEST_POINTS = 12, DEPTH_SAMPLES = 16 };

typedef struct {
    Scene *scene;
    const SelectOptions *options;
    Worklist list;
    Vec3 *centres;
    Shelves *found; /* NULL if every view brings enough points */
    Ranking ranking;
    RankScratch scratch; /* the workers', end to end */
    bool *pointless;
} Work;

static bool find_missing_points(Work *work)
{
    Worklist needy = {allocate(work->list.count, sizeof(int)), 0};
    for (int i = 0; i < work->list.count; i++)
        if (sparse_points_count(&work->scene->views[work->list.views[i]]) < FEWEST_POINTS)
            needy.views[needy.count++] = work->list.views[i];
    work->found = needy.count ? shelves_new(work->scene->count) : NULL;
    bool ok = !needy.count || match_views(work->scene, work->centres, needy, work->found);
    free(needy.views);
    return ok;
}

static bool add_depth_samples(const View *view, int index, SparsePoints *points)
{
    Pose to_world = pose_inverse(&view->camera.pose);
    Raster depth;
    if (!view_read(view, LAYER_DEPTH, &depth))
        return false;
    for (int i = 0; i < DEPTH_SAMPLES * DEPTH_SAMPLES; i++) {
        int x = (2 * (i % DEPTH_SAMPLES) + 1) * depth.width / DEPTH_SAMPLES / 2;
        int y = (2 * (i / DEPTH_SAMPLES) + 1) * depth.height / DEPTH_SAMPLES / 2;
        float z = depth.f32[(size_t)y * depth.width + x];
        Vec3 position = pose_apply(&to_world, pinhole_lift(&view->camera, x + 0.5, y + 0.5, z));
        if (z > 0 && isfinite(z))
            sparse_points_add(points,
                              &(SparsePoint){position, .id = found_id(index, MAX_CORNERS + i)});
    }
    raster_free(&depth);
    return true;
}

/* The model's points and those found in the images; where these are few, its depth map's too. */
static bool gather_points(const Work *work, int index, SparsePoints *points)
{
    const View *view = &work->scene->views[index];
    *points = (SparsePoints){0};
    return sparse_points_load(view, work->scene->count, points) &&
           (!work->found || shelves_get(work->found, index, points)) &&
           (points->count >= FEWEST_POINTS || !view_has(view, LAYER_DEPTH) ||
            add_depth_samples(view, index, points));
}

static bool start_from_suggestions(const Work *work, View *view)
{
    const Record *record = &view->record;
    double range[2] = {work->options->near, work->options->far};
    view->source_count = 0;
    bool ok = (!record_find(record, "suggested_sources") ||
               record_get_ints(record, "suggested_sources", 0, work->scene->count - 1, MAX_SOURCES,
                               view->sources, &view->source_count)) &&
              (range[1] > 0 || !record_find(record, "suggested_range") ||
               record_get_reals(record, "suggested_range", 2, range));
    bool known = range[0] > 0 && range[1] > range[0];
    view->near = known ? range[0] : 0;
    view->far = known ? range[1] : 0;
    return ok || fail_in_view(view);
}

static bool rank_view(void *context, int job, int worker)
{
    Work *work = context;
    int view = work->list.views[job];
    SparsePoints points;
    bool ok = gather_points(work, view, &points) &&
              start_from_suggestions(work, &work->scene->views[view]);
    if (!(work->pointless[view] = !points.count) && ok)
        rank_sources(&work->ranking, view, &points,
                     work->scratch + (size_t)worker * work->scene->count);
    free(points.items);
    return ok;
}

/* A view that has no points searches the depths of the nearest one that has. */
static void rank_pointless_view(const Work *work, int index)
{
    View *views = work->scene->views;
    int nearest[MAX_SOURCES];
    int count = nearest_views(work->scene, work->centres, index, MAX_SOURCES, nearest);
    for (int i = 0; i < count && views[index].far == 0; i++)
        if (!work->pointless[nearest[i]]) {
            views[index].near = views[nearest[i]].near / 2;
            views[index].far = views[nearest[i]].far * 2;
        }
    rank_sources(&work->ranking, index, &(SparsePoints){0}, work->scratch);
}

static bool choose(Work *work, Preset preset)
{
    Jobs jobs = {work->list.count, omp_get_max_threads(), 1, work, rank_view, NULL};
    if (preset == PRESET_INHERIT)
        preset = work->scene->views[work->list.views[0]].preset;
    work->ranking = (Ranking){work->scene, work->centres,
                              work->options->sources ? work->options->sources
                                                     : settings_for(preset, 0, false).sources};
    work->scratch = allocate((size_t)jobs.workers * work->scene->count, sizeof *work->scratch);
    work->pointless = allocate(work->scene->count, sizeof *work->pointless);
    bool ok = jobs_run(&jobs);
    for (int view = 0; ok && view < work->scene->count; view++)
        if (work->pointless[view])
            rank_pointless_view(work, view);
    free(work->scratch);
    free(work->pointless);
    return ok;
}

static bool check_choices(const Work *work)
{
    const View *first_lone = NULL;
    int lone = 0, ranged = 0, moved = 0;
    for (int i = 0; i < work->list.count; i++) {
        int view = work->list.views[i];
        ranged += work->scene->views[view].far > 0;
        moved += vec_length(vec_subtract(work->centres[view], work->centres[work->list.views[0]])) >
                 1e-12 * vec_length(work->centres[view]);
        if (work->scene->views[view].source_count == 0 && lone++ == 0)
            first_lone = &work->scene->views[view];
    }
    if (lone == work->list.count)
        return fail("no view has a source: %s",
                    !moved ? "the cameras all stand at one place, so there is no parallax"
                    : !ranged
                        ? "the model has no points, and the images do not match under its "
                          "poses; are they world-to-camera? If they are right, give --depth-range"
                        : "no two cameras see the same things from different places");
    if (first_lone)
        report("%d of %d views share nothing with the others and get no depth; the first is %s",
               lone, work->list.count, first_lone->name);
    return true;
}

/* A view that brings a depth map needs no photometric pass. What depends on the sources goes. */
static bool write_view(const Work *work, int index, Preset preset, Output *output)
{
    View *view = &work->scene->views[index];
    Record *record = &view->record;
    SparsePoints points = {0};
    view_record_advance(record, view_has(view, LAYER_DEPTH) ? STAGE_PATCHMATCH : STAGE_SELECT,
                        preset);
    view_record_set_sources(record, view->sources, view->source_count, view->near, view->far,
                            work->options->far > 0);
    record_remove(record, layer_keys[LAYER_VISIBILITY]);
    record_remove(record, layer_keys[LAYER_SUPPORT]);
    bool ok = !work->found || gather_points(work, index, &points);
    if (ok && points.count)
        sparse_points_store(&points, &view->camera, record);
    ok = ok && record_write(record, output);
    free(points.items);
    record_free(record);
    return ok;
}

bool select_sources(Scene *scene, const SelectOptions *options, const CommonOptions *common,
                    Output *output)
{
    Work work = {scene, options, .centres = allocate(scene->count, sizeof(Vec3))};
    for (int i = 0; i < scene->count; i++)
        work.centres[i] = pose_inverse(&scene->views[i].camera.pose).translation;
    bool ok = worklist_make(&work.list, scene, common, (Needs){STAGE_UNDISTORT, false}) &&
              (work.list.count > 1 || fail("depth needs at least two views, and there %s",
                                           work.list.count ? "is one" : "are none")) &&
              find_missing_points(&work) && choose(&work, common->preset) && check_choices(&work) &&
              scene_write_header(scene, output);
    for (int i = 0; ok && i < work.list.count; i++)
        ok = write_view(&work, work.list.views[i], common->preset, output);
    shelves_free(work.found);
    free(work.list.views);
    free(work.centres);
    return ok;
}
