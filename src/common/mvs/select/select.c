#include "mvs/select/select.h"

#include "base/memory.h"
#include "base/progress.h"
#include "mvs/select/match.h"
#include "mvs/select/rank.h"
#include "mvs/worklist.h"

enum { FEWEST_POINTS = 12, DEPTH_SAMPLES = 16 };

typedef struct {
    Scene *scene;
    Worklist list;
    Tracks tracks;
    Vec3 *centres;
    Choice *choices;
    bool found_points;
} Work;

static bool lacks_points(const Work *work, int view)
{
    return lists_get(&work->tracks.seen, view).count < FEWEST_POINTS;
}

static bool add_depth_samples(Work *work, int index)
{
    const View *view = &work->scene->views[index];
    Pose to_world = pose_inverse(&view->camera.pose);
    Raster depth;
    if (!view_read(view, LAYER_DEPTH, &depth))
        return false;
    for (size_t i = 0; i < (size_t)DEPTH_SAMPLES * DEPTH_SAMPLES; i++) {
        size_t x = (2 * (i % DEPTH_SAMPLES) + 1) * depth.width / DEPTH_SAMPLES / 2;
        size_t y = (2 * (i / DEPTH_SAMPLES) + 1) * depth.height / DEPTH_SAMPLES / 2;
        float z = depth.f32[y * depth.width + x];
        if (!(z > 0 && isfinite(z)))
            continue;
        Vec3 point = pinhole_lift(&view->camera, (double)x + 0.5, (double)y + 0.5, z);
        tracks_add_point(&work->tracks, pose_apply(&to_world, point));
        tracks_add_observer(&work->tracks, index);
    }
    raster_free(&depth);
    return true;
}

/* Views with too few points get some from the images, or else from their depth maps. */
static bool complete_points(Work *work)
{
    int *needy = allocate(work->list.count, sizeof *needy), count = 0;
    for (int i = 0; i < work->list.count; i++)
        if (lacks_points(work, work->list.views[i]))
            needy[count++] = work->list.views[i];
    bool ok =
        !count || match_views(work->scene, work->centres, (List){needy, count}, &work->tracks);
    for (int i = 0; ok && i < count; i++)
        if (lacks_points(work, needy[i]) && view_has(&work->scene->views[needy[i]], LAYER_DEPTH))
            ok = add_depth_samples(work, needy[i]);
    if ((work->found_points = count > 0))
        tracks_index(&work->tracks, work->scene->count);
    free(needy);
    return ok;
}

static bool read_suggestions(const View *view, int view_count, Choice *choice)
{
    const Record *record = &view->record;
    double range[2] = {0, 0};
    bool ok = (!record_find(record, "suggested_sources") ||
               record_get_ints(record, "suggested_sources", 0, view_count - 1, MAX_SOURCES,
                               choice->sources, &choice->count)) &&
              (!record_find(record, "suggested_range") ||
               record_get_reals(record, "suggested_range", 2, range));
    if (range[0] > 0 && range[1] > range[0])
        choice->near = range[0], choice->far = range[1];
    return ok || fail_in_view(view);
}

/* A view that has no points searches the depths of the nearest one that has. */
static void borrow_range(const Work *work, int view, Choice *choice)
{
    int nearest[MAX_SOURCES];
    int count = nearest_views(work->scene, work->centres, view, MAX_SOURCES, nearest);
    for (int i = 0; i < count && choice->far == 0; i++)
        if (lists_get(&work->tracks.seen, nearest[i]).count) {
            choice->near = work->choices[nearest[i]].near / 2;
            choice->far = work->choices[nearest[i]].far * 2;
        }
}

static void rank_views(Work *work, int wanted)
{
    Ranking ranking = {work->scene, &work->tracks, work->centres, wanted};
#pragma omp parallel
    {
        RankScratch scratch = allocate(work->scene->count, sizeof *scratch);
        for (int pass = 0; pass < 2; pass++) {
#pragma omp for schedule(dynamic, 8)
            for (int i = 0; i < work->list.count; i++) {
                int view = work->list.views[i];
                if (pass != (lists_get(&work->tracks.seen, view).count == 0))
                    continue;
                if (pass == 1)
                    borrow_range(work, view, &work->choices[view]);
                rank_sources(&ranking, view, scratch, &work->choices[view]);
            }
        }
        free(scratch);
    }
}

static bool choose(Work *work, const SelectOptions *options, Preset preset)
{
    static const int preset_sources[] = {
        [PRESET_FAST] = 5, [PRESET_DEFAULT] = 8, [PRESET_BEST] = 12, [PRESET_PAPER] = 20};
    for (int i = 0; i < work->list.count; i++) {
        int view = work->list.views[i];
        Choice *choice = &work->choices[view];
        if (!read_suggestions(&work->scene->views[view], work->scene->count, choice))
            return false;
        if (options->far > 0)
            choice->near = options->near, choice->far = options->far;
    }
    if (preset == PRESET_INHERIT)
        preset = work->scene->views[work->list.views[0]].preset;
    rank_views(work, options->sources ? options->sources : preset_sources[preset]);
    return true;
}

static bool check_choices(const Work *work)
{
    const View *first_lone = NULL;
    int lone = 0, ranged = 0, moved = 0;
    for (int i = 0; i < work->list.count; i++) {
        int view = work->list.views[i];
        ranged += work->choices[view].far > 0;
        moved += vec_length(vec_subtract(work->centres[view], work->centres[work->list.views[0]])) >
                 1e-12 * vec_length(work->centres[view]);
        if (work->choices[view].count == 0 && lone++ == 0)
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
static bool write_view(Work *work, int index, bool bounded, Preset preset, Output *output)
{
    View *view = &work->scene->views[index];
    const Choice *c = &work->choices[index];
    Record *record = &view->record;
    view_record_advance(record, view_has(view, LAYER_DEPTH) ? STAGE_PATCHMATCH : STAGE_SELECT,
                        preset);
    view_record_set_sources(record, c->sources, c->count, c->near, c->far, bounded);
    record_remove(record, layer_keys[LAYER_VISIBILITY]);
    record_remove(record, layer_keys[LAYER_SUPPORT]);
    if (work->found_points)
        tracks_store(&work->tracks, lists_get(&work->tracks.seen, index), &view->camera, record);
    bool ok = record_write(record, output);
    record_free(record);
    return ok;
}

bool select_sources(Scene *scene, const SelectOptions *options, const CommonOptions *common,
                    Output *output)
{
    Work work = {.scene = scene,
                 .centres = allocate(scene->count, sizeof(Vec3)),
                 .choices = allocate(scene->count, sizeof(Choice))};
    for (int i = 0; i < scene->count; i++)
        work.centres[i] = pose_inverse(&scene->views[i].camera.pose).translation;
    bool ok = worklist_make(&work.list, scene, common, (Needs){STAGE_UNDISTORT, false}) &&
              (work.list.count > 1 || fail("depth needs at least two views, and there %s",
                                           work.list.count ? "is one" : "are none")) &&
              tracks_load(&work.tracks, scene) && complete_points(&work) &&
              choose(&work, options, common->preset) && check_choices(&work) &&
              scene_write_header(scene, output);
    for (int i = 0; ok && i < work.list.count; i++)
        ok = write_view(&work, work.list.views[i], options->far > 0, common->preset, output);
    tracks_free(&work.tracks);
    free(work.list.views);
    free(work.centres);
    free(work.choices);
    return ok;
}
