#include "mvs/stage.h"

#include "base/jobs.h"
#include "base/memory.h"
#include "base/progress.h"
#include "base/random.h"
#include "mvs/cache.h"
#include "mvs/engine/device.h"
#include "mvs/engine/layers.h"
#include "mvs/engine/profile.h"
#include "mvs/engine/solver.h"
#include "mvs/worklist.h"

/* Views differ in their settings only where a user joins streams of several presets. */
enum { VARIANTS = (PRESET_PAPER + 1) * (WITHOUT_ALL + 1) };

typedef struct Work Work;

typedef struct {
    const Work *work;
    Settings settings;
    bool geometric; /* the sources' depths are used */
    Cache *frames;
} Variant;

struct Work {
    Stage stage;
    const CommonOptions *options;
    Backend backend;
    Scene scene;
    Worklist list;
    int *last_jobs;
    int zoom_levels;
    Variant variants[VARIANTS];
    Record *results; /* for each worker */
    Output output;
    Progress progress;
};

static unsigned without;
static bool profile;

static bool parse_without(const char *text)
{
    return ablations_parse(text, &without);
}

const Option stage_options[] = {
    {"without", "PARTS",
     "leave out normals, priors, temporal, bilateral or geometric; later tools inherit it",
     .parse = parse_without},
    {"profile", NULL, "report the time in each kernel; works on one view at a time",
     .flag = &profile},
    {0},
};

static void destroy_frame(void *context, void *entry)
{
    frame_free(&((const Variant *)context)->work->backend, entry);
    free(entry);
}

static void *make_frame(void *context, int index)
{
    const Variant *variant = context;
    const Work *work = variant->work;
    Frame *frame = allocate(1, sizeof *frame);
    if (frame_load(&work->backend, &work->scene.views[index],
                   work->stage == STAGE_FILTER ? NULL : &variant->settings, variant->geometric,
                   frame))
        return frame;
    destroy_frame(context, frame);
    return NULL;
}

static Variant *variant_of(Work *work, const View *view)
{
    return &work->variants[view_preset(view, work->options->preset) * (WITHOUT_ALL + 1) +
                           (without | view->without)];
}

static void prepare_variant(Work *work, const View *view)
{
    Variant *variant = variant_of(work, view);
    if (variant->frames)
        return;
    unsigned parts = without | view->without;
    variant->work = work;
    variant->settings = settings_for(view_preset(view, work->options->preset), parts,
                                     work->stage != STAGE_PATCHMATCH);
    variant->settings.zoom_levels = work->zoom_levels;
    variant->geometric = work->stage != STAGE_PATCHMATCH && !(parts & WITHOUT_GEOMETRIC);
    variant->frames = cache_new((CachePolicy){work->scene.count, work->backend.spare_views, variant,
                                              make_frame, destroy_frame});
}

/* Lists the view, then those of its sources that are in use, and notes their bits. */
static int list_frames(const Scene *scene, int index, int most, int *views, Maps *maps)
{
    const View *view = &scene->views[index];
    int count = 0;
    views[0] = index;
    for (int s = 0; s < view->source_count && count < most; s++)
        if (view_present(&scene->views[view->sources[s]])) {
            maps->source_bits[count] = 1U << s;
            views[++count] = view->sources[s];
        }
    return count + 1;
}

static Task task_of(const Work *work, const Variant *variant, int index, void *const *frames,
                    int count)
{
    const View *view = &work->scene.views[index];
    Random random =
        random_keyed(work->options->seed, (uint64_t)index * (STAGE_FILTER + 1) + view->stage);
    Task task = {&work->backend,
                 &variant->settings,
                 frames[0],
                 .source_count = count - 1,
                 .near = view->near,
                 .far = view->far,
                 .bounded = view->bounded,
                 .seed = random_bits(&random)};
    for (int s = 1; s < count; s++)
        task.sources[s - 1] = frames[s];
    return task;
}

static bool solve(const Work *work, const View *view, Task *task, Maps *maps)
{
    if ((work->stage != STAGE_PATCHMATCH && !maps_load(view, task, maps)) ||
        !colours_load(view, task))
        return false;
    (work->stage == STAGE_PATCHMATCH   ? solve_from_scratch
     : work->stage == STAGE_GEOMREFINE ? solve_from_maps
                                       : filter_maps)(task, maps);
    return true;
}

static Record *begin_result(const Work *work, const View *view, int worker)
{
    Record *result = &work->results[worker];
    jobs_await_delivery();
    record_free(result); /* a failure elsewhere may have left it undelivered */
    *result = record_borrow(&view->record);
    view_record_advance(result, work->stage, work->options->preset);
    view_record_set_without(result, without | view->without);
    return result;
}

static bool compute_view(void *context, int job, int worker)
{
    Work *work = context;
    int index = work->list.views[job], views[MAX_SOURCES + 1];
    const View *view = &work->scene.views[index];
    const Variant *variant = variant_of(work, view);
    Maps maps = {.visibility_channels = visibility_channels(view)};
    int count = list_frames(&work->scene, index, variant->settings.max_sources, views, &maps);
    if (count == 1) {
        maps_store_empty(view, begin_result(work, view, worker));
        return true;
    }
    void *frames[MAX_SOURCES + 1];
    bool ok = cache_acquire(variant->frames, views, count, frames);
    if (ok) {
        Task task = task_of(work, variant, index, frames, count);
        ok = solve(work, view, &task, &maps);
    }
    if (ok)
        maps_store(&work->backend, view, &maps, begin_result(work, view, worker));
    maps_release(&work->backend, &maps);
    ok = (work->backend.finish() || fail_in_view(view)) && ok;
    cache_release(variant->frames, views, count);
    return ok;
}

static bool deliver_view(void *context, int job, int worker)
{
    Work *work = context;
    bool ok = record_write(&work->results[worker], &work->output);
    record_free(&work->results[worker]);
    worklist_release(&work->list, work->last_jobs, job, &work->scene);
    progress_advance(&work->progress);
    return ok;
}

static double focal_ratio(const Scene *scene)
{
    double shortest = INFINITY, longest = 0;
    for (int i = 0; i < scene->count; i++)
        if (view_present(&scene->views[i])) {
            shortest = MIN(shortest, scene->views[i].camera.fx);
            longest = MAX(longest, scene->views[i].camera.fx);
        }
    return MAX(longest / shortest, 1);
}

/* Gives the megapixels of the chosen views. */
static double prepare_views(Work *work)
{
    size_t largest = 0, sum = 0;
    for (int i = 0; i < work->list.count; i++) {
        const Pinhole *camera = &work->scene.views[work->list.views[i]].camera;
        sum += (size_t)camera->width * camera->height;
        largest = MAX(largest, (size_t)camera->width * camera->height);
    }
    device_fit(&work->backend, largest);
    work->zoom_levels = zoom_levels_for(focal_ratio(&work->scene));
    for (int i = 0; i < work->list.count; i++)
        prepare_variant(work, &work->scene.views[work->list.views[i]]);
    return (double)sum / 1e6;
}

static bool run_views(Work *work)
{
    device_announce(work->options, &work->backend);
    if (profile)
        profile_start(&work->backend);
    double megapixels = prepare_views(work);
    Jobs jobs = {work->list.count, work->backend.workers, 0, work, compute_view, deliver_view};
    work->results = allocate(jobs.workers, sizeof *work->results);
    work->last_jobs = worklist_last_jobs(&work->list, &work->scene);
    work->progress = progress_start("views", work->list.count);
    bool ok = jobs_run_ahead(&jobs);
    if (ok && profile)
        profile_report(megapixels);
    for (int i = 0; i < jobs.workers; i++)
        record_free(&work->results[i]);
    free(work->results);
    free(work->last_jobs);
    for (int i = 0; i < VARIANTS; i++)
        if (work->variants[i].frames)
            cache_free(work->variants[i].frames);
    return ok;
}

bool stage_run(Stage stage, const CommonOptions *options)
{
    Work *work = allocate(1, sizeof *work);
    work->stage = stage;
    work->options = options;
    Needs needs = {stage == STAGE_PATCHMATCH ? STAGE_SELECT : STAGE_PATCHMATCH, true};
    bool ok = output_open(&work->output, options->output) && device_open(options, &work->backend) &&
              scene_load(&work->scene, &options->arguments) &&
              worklist_make(&work->list, &work->scene, options, needs) &&
              scene_write_header(&work->scene, &work->output) && run_views(work);
    ok = output_close(&work->output, ok);
    free(work->list.views);
    scene_free(&work->scene);
    free(work);
    return ok;
}
