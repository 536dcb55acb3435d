/* Views take turns. In its turn a view's unclaimed pixels become points and claim pixels of later
 * views. Only a few views are in memory at once; the others' claims wait in a scratch file. */
#include "mvs/fuse/fuse.h"

#include "base/jobs.h"
#include "base/memory.h"
#include "base/progress.h"
#include "mvs/cache.h"
#include "mvs/fuse/order.h"

#include <omp.h>
#include <unistd.h>

enum { BAND_ROWS = 64 };

typedef struct {
    Scene *scene;
    Preset preset;
    Cloud *cloud;
    Cache *sheets;
    int batch; /* the neighbours that are read at once */
    int claims_file;
    off_t *claims_at; /* for each view */
} Fusion;

static FusionRules rules_for(const Fusion *fusion, const View *view)
{
    FusionRules rules = settings_for(view_preset(view, fusion->preset), view->without, true).fusion;
    rules.min_members = MIN(rules.min_members, view->source_count + 1);
    return rules;
}

static void destroy_sheet(void *context, void *entry)
{
    (void)context;
    sheet_free(entry);
    free(entry);
}

/* Claims that were never written read as none. */
static void *make_sheet(void *context, int view)
{
    const Fusion *fusion = context;
    Sheet *sheet = allocate(1, sizeof *sheet);
    if (sheet_read(sheet, &fusion->scene->views[view]) &&
        (pread(fusion->claims_file, sheet->claimed.data, raster_bytes(&sheet->claimed),
               fusion->claims_at[view]) >= 0 ||
         fail_errno("cannot read a temporary file"))) {
        sheet_apply_claims(sheet);
        return sheet;
    }
    destroy_sheet(context, sheet);
    return NULL;
}

static bool save_claims(const Fusion *fusion, int view, const Raster *claimed)
{
    for (size_t done = 0, size = raster_bytes(claimed); done < size;) {
        ssize_t written = pwrite(fusion->claims_file, claimed->u8 + done, size - done,
                                 fusion->claims_at[view] + (off_t)done);
        if (written < 0)
            return fail_errno("cannot write a temporary file");
        done += written;
    }
    return true;
}

typedef struct {
    Cache *cache;
    const int *views;
    int count;
    void *sheets[MAX_NEIGHBOURS];
    bool held[MAX_NEIGHBOURS];
} Batch;

static bool acquire_sheet(void *context, int job, int worker)
{
    (void)worker;
    Batch *batch = context;
    batch->held[job] = true;
    return cache_acquire(batch->cache, &batch->views[job], 1, &batch->sheets[job]);
}

static bool grow_by_batch(const Fusion *fusion, Clusters *clusters, Batch batch)
{
    bool ok = jobs_run(&(Jobs){batch.count, batch.count, 1, &batch, acquire_sheet, NULL});
    for (int i = 0; i < batch.count; i++) {
        Sheet *sheet = batch.sheets[i];
        if (ok)
            clusters_grow(clusters, sheet);
        ok = ok && save_claims(fusion, batch.views[i], &sheet->claimed);
        cache_release(batch.cache, &batch.views[i], batch.held[i]);
    }
    return ok;
}

static bool emit_points(const Fusion *fusion, const Clusters *clusters, const Turn *turn)
{
    const Pinhole *camera = &fusion->scene->views[turn->views[0]].camera;
    Point *points = allocate_pixels((size_t)BAND_ROWS * camera->width, sizeof *points);
    bool ok = true;
    for (int top = 0; ok && top < camera->height; top += BAND_ROWS) {
        int counts[BAND_ROWS], rows = MIN(BAND_ROWS, camera->height - top);
#pragma omp parallel for schedule(dynamic)
        for (int row = 0; row < rows; row++)
            counts[row] =
                clusters_points(clusters, top + row, points + (size_t)row * camera->width);
        for (int row = 0; ok && row < rows; row++)
            ok = cloud_add(fusion->cloud, points + (size_t)row * camera->width, counts[row],
                           turn->views);
    }
    free(points);
    return ok;
}

static bool take_turn(const Fusion *fusion, const Turn *turn)
{
    void *seeds;
    bool ok = cache_acquire(fusion->sheets, turn->views, 1, &seeds);
    if (ok) {
        Clusters *clusters =
            clusters_new(seeds, rules_for(fusion, &fusion->scene->views[turn->views[0]]));
        for (int i = 1; ok && i < turn->count; i += fusion->batch)
            ok = grow_by_batch(fusion, clusters,
                               (Batch){fusion->sheets, turn->views + i,
                                       .count = MIN(fusion->batch, turn->count - i)});
        ok = ok && emit_points(fusion, clusters, turn);
        clusters_free(clusters);
    }
    cache_release(fusion->sheets, turn->views, 1);
    record_remove_binary(&fusion->scene->views[turn->views[0]].record); /* frees temporary disk */
    return ok;
}

static bool take_turns(Fusion *fusion, const Turn *turns, int count)
{
    const Scene *scene = fusion->scene;
    fusion->batch = CLAMP(omp_get_max_threads() - 1, 1, MAX_NEIGHBOURS);
    if (fusion->batch == 1)
        return_freed_memory(); /* with more cores, its page faults would hold them up */
    fusion->sheets = cache_new(
        (CachePolicy){scene->count, fusion->batch - 1, fusion, make_sheet, destroy_sheet});
    fusion->claims_at = allocate(scene->count, sizeof *fusion->claims_at);
    for (int i = 1; i < scene->count; i++)
        fusion->claims_at[i] =
            fusion->claims_at[i - 1] + (off_t)claims_bytes(&scene->views[i - 1].camera);
    Progress progress = progress_start("views", count);
    bool ok = true;
    for (int i = 0; ok && i < count; i++, progress_advance(&progress))
        ok = !turns[i].support || take_turn(fusion, &turns[i]);
    free(fusion->claims_at);
    cache_free(fusion->sheets);
    return ok;
}

static bool explain_emptiness(const Scene *scene, const Worklist *list, const Turn *turns)
{
    bool sources = false;
    for (int i = 0; i < list->count; i++)
        sources = sources || scene->views[list->views[i]].source_count > 0;
    return fail(
        "the cloud is empty: %s",
        !sources ? "no view has a source: no two views see the same scene from different places"
        : !turns[0].support ? "no depth was confirmed by another view; the poses or the depth "
                              "range may be wrong, or the images masked or without texture"
                            : "no point passed fusion's limits");
}

bool fuse_scene(Scene *scene, const CommonOptions *options, Cloud *cloud)
{
    Fusion fusion = {scene, options->preset, cloud, .claims_file = open_scratch_file()};
    Worklist list = {0};
    Turn *turns = NULL;
    bool ok = fusion.claims_file >= 0 &&
              worklist_make(&list, scene, options, (Needs){STAGE_FILTER, false}) &&
              (turns = plan_turns(scene, &list)) && take_turns(&fusion, turns, list.count) &&
              (cloud->count > 0 || !cloud->outside ||
               fail("the cloud is empty: all its points lie outside the bounding box")) &&
              (cloud->count > 0 || explain_emptiness(scene, &list, turns));
    free(turns);
    free(list.views);
    if (fusion.claims_file >= 0)
        close(fusion.claims_file);
    return ok;
}
