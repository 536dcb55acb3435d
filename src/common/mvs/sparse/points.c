#include "mvs/sparse/points.h"

#include "base/memory.h"

/* The tracks' raster has, for each point, its id, its number of observers, and those. */
#define POSITIONS_KEY "points"
#define TRACKS_KEY "tracks"

void sparse_points_add(SparsePoints *points, const SparsePoint *point)
{
    points->items = grow(points->items, points->count, sizeof *point);
    points->items[points->count++] = *point;
}

static int compare_ids(const void *a, const void *b)
{
    uint32_t first = ((const SparsePoint *)a)->id, second = ((const SparsePoint *)b)->id;
    return (first > second) - (first < second);
}

void sparse_points_sort(SparsePoints *points)
{
    if (points->count < 2)
        return;
    qsort(points->items, points->count, sizeof *points->items, compare_ids);
    int kept = 1;
    for (int i = 1; i < points->count; i++)
        if (points->items[i].id != points->items[kept - 1].id)
            points->items[kept++] = points->items[i];
    points->count = kept;
}

void sparse_points_store(const SparsePoints *points, const Pinhole *camera, Record *record)
{
    const int longest = 2 + MAX_OBSERVERS, count = MIN(points->count, RASTER_MAX_SIDE / longest);
    Raster positions = raster_new(count, 1, 3, SAMPLE_F32);
    Raster tracks = raster_new(count * longest, 1, 1, SAMPLE_U32);
    positions.width = tracks.width = 0;
    for (int i = 0; i < count; i++) {
        const SparsePoint *point = &points->items[i];
        Vec3 p = pose_apply(&camera->pose, point->position);
        if (!pinhole_sees(camera, pinhole_project(camera, p)))
            continue;
        float *xyz = positions.f32 + 3 * (size_t)positions.width++;
        xyz[0] = (float)p.x, xyz[1] = (float)p.y, xyz[2] = (float)p.z;
        tracks.u32[tracks.width++] = point->id;
        tracks.u32[tracks.width++] = point->count;
        for (int k = 0; k < point->count; k++)
            tracks.u32[tracks.width++] = point->observers[k];
    }
    if (positions.width) {
        record_set_raster(record, POSITIONS_KEY, &positions, TIFF_PLAIN);
        record_set_raster(record, TRACKS_KEY, &tracks, TIFF_PLAIN);
    }
    raster_free(&positions);
    raster_free(&tracks);
}

static bool take_track(const uint32_t **at, const uint32_t *end, int view_count, SparsePoint *point)
{
    const uint32_t *track = *at;
    if (end - track < 2 || track[1] > MAX_OBSERVERS || track[1] > end - track - 2)
        return fail("'" TRACKS_KEY "' is too short, or a track is longer than %d", MAX_OBSERVERS);
    point->id = track[0];
    point->count = (int)track[1];
    for (int k = 0; k < point->count; k++) {
        if (track[2 + k] >= (uint32_t)view_count)
            return fail("'" TRACKS_KEY "' names a view that the scene lacks");
        point->observers[k] = (int)track[2 + k];
    }
    *at = track + 2 + point->count;
    return true;
}

static bool unpack(const View *view, int view_count, const Raster *positions, const Raster *tracks,
                   SparsePoints *points)
{
    if (tracks->type != SAMPLE_U32 || tracks->channels != 1 || positions->type != SAMPLE_F32 ||
        positions->channels != 3)
        return fail("'" POSITIONS_KEY "' is not 3 channels of float32, or '" TRACKS_KEY
                    "' not uint32");
    Pose to_world = pose_inverse(&view->camera.pose);
    const uint32_t *at = tracks->u32, *end = at + raster_pixels(tracks);
    for (size_t i = 0; i < raster_pixels(positions); i++) {
        const float *p = positions->f32 + 3 * i;
        SparsePoint point = {.position = pose_apply(&to_world, (Vec3){p[0], p[1], p[2]})};
        if (!isfinite(p[0] + p[1] + p[2]))
            return fail("a point is not finite");
        if (!take_track(&at, end, view_count, &point))
            return false;
        sparse_points_add(points, &point);
    }
    return true;
}

bool sparse_points_load(const View *view, int view_count, SparsePoints *points)
{
    Raster positions = {0}, tracks = {0};
    bool ok = !record_find(&view->record, POSITIONS_KEY) ||
              (record_get_raster(&view->record, POSITIONS_KEY, &positions) &&
               record_get_raster(&view->record, TRACKS_KEY, &tracks) &&
               unpack(view, view_count, &positions, &tracks, points));
    raster_free(&positions);
    raster_free(&tracks);
    return ok || fail_in_view(view);
}

int sparse_points_count(const View *view)
{
    Raster shape;
    return record_get_shape(&view->record, POSITIONS_KEY, &shape) ? shape.width : 0;
}
