/* Each score is a pair, for the fine and the coarse tolerance. A true point is wanted if a second
 * camera has it in its field of view.
 *
 *     depth         the share of wanted pixels whose depth is within tolerance; holes are wrong
 *     completeness  the share of wanted points with a point of the cloud within tolerance
 *     accuracy      the share of the cloud within tolerance of the truth, among the points that
 *                   can be judged: those, and those in space that a true view saw as empty
 *     F1            the harmonic mean of the last two
 *
 * As in the ETH3D benchmark, the cloud's shares are found in each cube of the fine size and then
 * averaged, so that dense spots count no more than sparse ones. */
#include "mvs/eval/eval.h"

#include "base/memory.h"
#include "mvs/eval/ply.h"
#include "mvs/eval/truth.h"
#include "mvs/model/readers.h"
#include "mvs/voxels.h"
#include "mvs/worklist.h"

#include <jansson.h>

typedef struct {
    size_t right[TOLERANCES], all;
} Tally;

static void set_pair(json_t *result, const char *key, const double pair[TOLERANCES])
{
    json_object_set_new(
        result, key,
        json_pack("[ff]", round(pair[FINE] * 1e4) / 1e4, round(pair[COARSE] * 1e4) / 1e4));
}

/* A map of another size is stretched. */
static void tally_depth(const Truth *truth, const TrueView *view, const Raster *depth, Tally *tally)
{
    const size_t width = view->depth.width, height = view->depth.height;
    for (size_t y = 0, at = 0; y < height; y++) {
        const float *row = depth->f32 + (2 * y + 1) * depth->height / (2 * height) * depth->width;
        for (size_t x = 0; x < width; x++, at++) {
            if (!view->wanted.u8[at])
                continue;
            float z =
                row[(size_t)depth->width == width ? x : (2 * x + 1) * depth->width / (2 * width)];
            tally->all++;
            for (int i = 0; i < TOLERANCES; i++)
                tally->right[i] += z > 0 && fabsf(z - view->depth.f32[at]) < truth->tolerance[i];
        }
    }
}

static bool tally_folder(const Truth *truth, const char *folder, Tally *tally)
{
    bool ok = true;
    for (const TrueView *view = truth->views; ok && view < truth->views + truth->count; view++) {
        if (!view->depth.data)
            continue;
        Raster depth = {0};
        char *path = find_depth_map(folder, view->name);
        if ((ok = path && read_depth_map(path, &depth)))
            tally_depth(truth, view, &depth, tally);
        raster_free(&depth);
        free(path);
    }
    return ok;
}

static bool tally_view(const Truth *truth, const View *view, Tally *tally)
{
    int index = model_find_photo(&truth->model, view->name);
    Raster depth;
    if (index < 0)
        return fail("the stream's view %s is not one of the scene's", view->name);
    if (!truth->views[index].depth.data)
        return true;
    if (!view_read(view, LAYER_DEPTH, &depth))
        return false;
    tally_depth(truth, &truth->views[index], &depth, tally);
    raster_free(&depth);
    return true;
}

static bool tally_streams(const Truth *truth, const EvalOptions *options, Tally *tally)
{
    Scene scene;
    Worklist list = {0};
    bool ok = scene_load(&scene, &options->streams) &&
              worklist_make(&list, &scene, &(CommonOptions){.partial = options->partial},
                            (Needs){STAGE_PATCHMATCH, false});
    for (int i = 0; ok && i < list.count; i++)
        ok = tally_view(truth, &scene.views[list.views[i]], tally);
    free(list.views);
    scene_free(&scene);
    return ok;
}

static bool score_depth(const Truth *truth, const EvalOptions *options, json_t *result)
{
    Tally tally = {0};
    if (!(options->depth_folder ? tally_folder(truth, options->depth_folder, &tally)
                                : tally_streams(truth, options, &tally)))
        return false;
    if (!tally.all)
        return fail("no true depth lies in view of a second camera");
    double all = (double)tally.all;
    set_pair(result, "depth",
             (double[]){(double)tally.right[FINE] / all, (double)tally.right[COARSE] / all});
    return true;
}

static bool is_judged(const uint8_t *grades, const bool *exposed, size_t i, int tolerance)
{
    return !exposed || exposed[i] || grades[i] <= tolerance;
}

static Vec3 lowest_corner(Points points, const uint8_t *grades, const bool *exposed, int tolerance)
{
    Point low = {{INFINITY, INFINITY, INFINITY}};
    for (size_t i = 0; i < points.count; i++)
        for (int k = 0; k < 3 && is_judged(grades, exposed, i, tolerance); k++)
            low.at[k] = MIN(low.at[k], points.items[i].at[k]);
    return point_position(low);
}

/* Without `exposed`, all points are judged. */
static double share_by_voxel(const Truth *truth, Points points, const uint8_t *grades,
                             const bool *exposed, int tolerance)
{
    Voxels voxels = {.corner = lowest_corner(points, grades, exposed, tolerance),
                     .size = truth->tolerance[FINE]};
    struct {
        uint32_t right, all;
    } *counts = allocate(points.count, sizeof *counts);
    for (size_t i = 0; i < points.count; i++)
        if (is_judged(grades, exposed, i, tolerance)) {
            size_t voxel = voxel_number(&voxels, point_position(points.items[i]));
            counts[voxel].right += grades[i] <= tolerance;
            counts[voxel].all++;
        }
    double sum = 0;
    for (size_t i = 0; i < voxels.count; i++)
        sum += (double)counts[i].right / counts[i].all;
    free(counts);
    free(voxels.slots);
    return voxels.count ? sum / (double)voxels.count : 0;
}

static void shares_by_voxel(const Truth *truth, Points points, const uint8_t *grades,
                            const bool *exposed, double shares[TOLERANCES])
{
#pragma omp parallel for
    for (int i = 0; i < TOLERANCES; i++)
        shares[i] = share_by_voxel(truth, points, grades, exposed, i);
}

/* Whether the point lies before the truth at its pixel and at all that touch it. */
static bool in_empty_space(const TrueView *view, Vec3 point)
{
    const Pinhole *camera = &view->camera;
    Vec3 at = pinhole_project(camera, pose_apply(&camera->pose, point));
    if (!view->depth.data || !pinhole_sees(camera, at))
        return false;
    for (int y = MAX((int)at.y - 1, 0); y <= (int)at.y + 1 && y < camera->height; y++)
        for (int x = MAX((int)at.x - 1, 0); x <= (int)at.x + 1 && x < camera->width; x++)
            if (!(at.z < view->depth.f32[(size_t)y * camera->width + x]))
                return false;
    return true;
}

static void find_accuracy(const Truth *truth, Points cloud, double accuracy[TOLERANCES])
{
    Points surface = truth_points(truth, false);
    uint8_t *grades = grade_by_distance(cloud, surface, truth->tolerance);
    bool *exposed = allocate(cloud.count, sizeof *exposed);
    free(surface.items);
#pragma omp parallel for schedule(dynamic, 4096)
    for (size_t i = 0; i < cloud.count; i++)
        for (int v = 0; v < truth->count && grades[i] > FINE && !exposed[i]; v++)
            exposed[i] = in_empty_space(&truth->views[v], point_position(cloud.items[i]));
    shares_by_voxel(truth, cloud, grades, exposed, accuracy);
    free(exposed);
    free(grades);
}

static void find_completeness(const Truth *truth, Points cloud, double completeness[TOLERANCES])
{
    Points wanted = truth_points(truth, true);
    uint8_t *grades = grade_by_distance(wanted, cloud, truth->tolerance);
    shares_by_voxel(truth, wanted, grades, NULL, completeness);
    free(grades);
    free(wanted.items);
}

static bool score_cloud(const Truth *truth, const char *path, json_t *result)
{
    double accuracy[TOLERANCES], completeness[TOLERANCES], f1[TOLERANCES];
    Points cloud;
    bool ok = ply_read_points(path, truth->origin, &cloud);
    if (ok) {
        find_completeness(truth, cloud, completeness);
        find_accuracy(truth, cloud, accuracy);
        for (int i = 0; i < TOLERANCES; i++)
            f1[i] = 2 * accuracy[i] * completeness[i] / MAX(accuracy[i] + completeness[i], 1e-12);
        json_object_set_new(result, "points", json_integer((json_int_t)cloud.count));
        set_pair(result, "accuracy", accuracy);
        set_pair(result, "completeness", completeness);
        set_pair(result, "f1", f1);
    }
    free(cloud.items);
    return ok;
}

bool evaluate(const EvalOptions *options, FILE *file)
{
    Truth truth;
    bool ok = truth_read(options->scene, options->tolerance, &truth);
    bool with_depth = options->depth_folder || options->streams.count || !options->cloud;
    json_t *result = allocated(json_pack("{s[ff]}", "tolerance", ok ? truth.tolerance[FINE] : 0,
                                         ok ? truth.tolerance[COARSE] : 0));
    ok = ok && (!with_depth || score_depth(&truth, options, result)) &&
         (!options->cloud || score_cloud(&truth, options->cloud, result));
    if (ok) {
        json_dumpf(result, file, JSON_REAL_PRECISION(8));
        fputc('\n', file);
    }
    json_decref(result);
    truth_free(&truth);
    return ok;
}
