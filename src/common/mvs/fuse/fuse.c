/* Views take turns. In its turn a view's unclaimed pixels become points and claim pixels of later
 * views. Only two views are in memory at once; the others' claims wait in a scratch file. */
#include "mvs/fuse/fuse.h"

#include "base/jobs.h"
#include "base/memory.h"
#include "base/progress.h"
#include "mvs/fuse/order.h"

#include <unistd.h>

enum { BAND_ROWS = 32 };

typedef struct {
    Scene *scene;
    Preset preset;
    Cloud *cloud;
    Turn *turns;
    Clusters *clusters;
    int claims_file;
    off_t *claims_at; /* for each view */
} Fusion;

static FusionRules rules_for(const Fusion *fusion, const View *view)
{
    FusionRules rules = settings_for(view_preset(view, fusion->preset), view->without, true).fusion;
    rules.min_members = MIN(rules.min_members, view->source_count + 1);
    return rules;
}

static bool check_sheet(void *context, int job)
{
    const Fusion *fusion = context;
    const Turn *turn = &fusion->turns[job];
    Sheet sheet = {0};
    bool ok =
        !turn->support || sheet_read(&sheet, &fusion->scene->views[turn->views[0]], FIRST_READING);
    sheet_free(&sheet);
    return ok;
}

/* Claims that were never written read as none. Free the sheet even if this fails. */
static bool load_sheet(const Fusion *fusion, int view, Sheet *sheet)
{
    return sheet_read(sheet, &fusion->scene->views[view], LATER_READING) &&
           (pread(fusion->claims_file, sheet->claimed.data, raster_bytes(&sheet->claimed),
                  fusion->claims_at[view]) >= 0 ||
            fail_errno("cannot read a temporary file"));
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

static bool visit_neighbour(const Fusion *fusion, int view)
{
    Sheet sheet;
    bool ok = load_sheet(fusion, view, &sheet);
    if (ok)
        clusters_grow(fusion->clusters, &sheet);
    ok = ok && save_claims(fusion, view, &sheet.claimed);
    sheet_free(&sheet);
    return ok;
}

typedef struct {
    Point *points;
    int counts[BAND_ROWS];
} Band;

static bool add_band(Cloud *cloud, const Band *band, int width, const Turn *turn)
{
    bool ok = true;
    for (int row = 0; ok && row < BAND_ROWS; row++)
        ok = cloud_add(cloud, band->points + (size_t)row * width, band->counts[row], turn->views);
    return ok;
}

/* The cloud takes one band of rows while the next is made. */
static bool emit_points(const Fusion *fusion, const Turn *turn)
{
    const Pinhole *camera = &fusion->scene->views[turn->views[0]].camera;
    size_t size = (size_t)BAND_ROWS * camera->width;
    Point *points = allocate_pixels(2 * size, sizeof *points);
    Band bands[2] = {{points, {0}}, {points + size, {0}}};
    bool ok = true;
    for (int top = 0, next = 0; ok && top < camera->height + BAND_ROWS; top += BAND_ROWS, next ^= 1)
#pragma omp parallel
    {
#pragma omp master
        ok = add_band(fusion->cloud, &bands[!next], camera->width, turn);
#pragma omp for schedule(dynamic) nowait
        for (int row = 0; row < BAND_ROWS; row++)
            bands[next].counts[row] =
                top + row < camera->height
                    ? clusters_points(fusion->clusters, top + row,
                                      bands[next].points + (size_t)row * camera->width)
                    : 0;
    }
    free(points);
    return ok;
}

static bool take_turn(const Fusion *fusion, const Turn *turn)
{
    View *view = &fusion->scene->views[turn->views[0]];
    Sheet seeds;
    bool ok = load_sheet(fusion, turn->views[0], &seeds);
    if (ok) {
        clusters_begin(fusion->clusters, &seeds, rules_for(fusion, view));
        loan_end(&seeds.depth);
        for (int i = 1; ok && i < turn->count; i++)
            ok = visit_neighbour(fusion, turn->views[i]);
        ok = ok && emit_points(fusion, turn);
    }
    sheet_free(&seeds);
    record_remove_binary(&view->record); /* frees temporary disk */
    return ok;
}

static bool take_turns(Fusion *fusion, int count)
{
    const Scene *scene = fusion->scene;
    fusion->clusters = clusters_new(scene_largest_view(scene));
    fusion->claims_at = allocate(scene->count, sizeof *fusion->claims_at);
    for (int i = 1; i < scene->count; i++)
        fusion->claims_at[i] =
            fusion->claims_at[i - 1] + (off_t)claims_bytes(&scene->views[i - 1].camera);
    Progress progress = progress_start("views", count);
    bool ok = true;
    for (int i = 0; ok && i < count; i++, progress_advance(&progress))
        ok = !fusion->turns[i].support || take_turn(fusion, &fusion->turns[i]);
    free(fusion->claims_at);
    clusters_free(fusion->clusters);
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
    bool ok = fusion.claims_file >= 0 &&
              worklist_make(&list, scene, options, (Needs){STAGE_FILTER, false}) &&
              (fusion.turns = plan_turns(scene, &list)) &&
              jobs_each(list.count, &fusion, check_sheet) && take_turns(&fusion, list.count) &&
              (cloud->count > 0 || !cloud->outside ||
               fail("the cloud is empty: all its points lie outside the bounding box")) &&
              (cloud->count > 0 || explain_emptiness(scene, &list, fusion.turns));
    free(fusion.turns);
    free(list.views);
    if (fusion.claims_file >= 0)
        close(fusion.claims_file);
    return ok;
}
