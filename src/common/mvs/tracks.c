#include "mvs/tracks.h"

#include "base/memory.h"

static void lists_begin(Lists *lists)
{
    lists->ends = grow(lists->ends, lists->count, sizeof *lists->ends);
    lists->ends[lists->count] = lists->count ? lists->ends[lists->count - 1] : 0;
    lists->count++;
}

static void lists_append(Lists *lists, int item)
{
    size_t *end = &lists->ends[lists->count - 1];
    lists->items = grow(lists->items, *end, sizeof *lists->items);
    lists->items[(*end)++] = item;
}

static void lists_free(Lists *lists)
{
    free(lists->ends);
    free(lists->items);
    *lists = (Lists){0};
}

/* As much room as grow() would have left for that many elements. */
static size_t room_for(size_t count)
{
    size_t room = 1;
    while (room < count)
        room *= 2;
    return room;
}

/* List i of the result holds the numbers of the lists that hold i. */
static Lists lists_transpose(const Lists *lists, int count)
{
    size_t total = lists->count ? lists->ends[lists->count - 1] : 0, start = 0;
    Lists result = {allocate(room_for(count), sizeof(size_t)),
                    allocate(room_for(total), sizeof(int)), count};
    for (size_t i = 0; i < total; i++)
        result.ends[lists->items[i]]++;
    for (int i = 0; i < count; i++) {
        size_t length = result.ends[i];
        result.ends[i] = start;
        start += length;
    }
    for (size_t i = 0, list = 0; i < total; i++) {
        while (lists->ends[list] <= i)
            list++;
        result.items[result.ends[lists->items[i]]++] = (int)list;
    }
    return result;
}

void tracks_add_point(Tracks *tracks, Vec3 position)
{
    tracks->positions = grow(tracks->positions, tracks->observers.count, sizeof position);
    tracks->positions[tracks->observers.count] = position;
    lists_begin(&tracks->observers);
}

void tracks_add_observer(Tracks *tracks, int view)
{
    lists_append(&tracks->observers, view);
}

void tracks_index(Tracks *tracks, int view_count)
{
    lists_free(&tracks->seen);
    tracks->seen = lists_transpose(&tracks->observers, view_count);
}

void tracks_free(Tracks *tracks)
{
    free(tracks->positions);
    lists_free(&tracks->observers);
    lists_free(&tracks->seen);
    *tracks = (Tracks){0};
}

void tracks_store(const Tracks *tracks, List points, const Pinhole *camera, Record *record)
{
    Raster ids = raster_new(points.count, 1, 1, SAMPLE_U32);
    Raster local = raster_new(points.count, 1, 3, SAMPLE_F32);
    int count = 0;
    for (int i = 0; i < points.count && count < RASTER_MAX_SIDE; i++) {
        Vec3 p = pose_apply(&camera->pose, tracks->positions[points.items[i]]);
        if (!pinhole_sees(camera, pinhole_project(camera, p)) ||
            (i && points.items[i] == points.items[i - 1]))
            continue;
        float *xyz = local.f32 + 3 * (size_t)count;
        xyz[0] = (float)p.x, xyz[1] = (float)p.y, xyz[2] = (float)p.z;
        ids.u32[count++] = points.items[i];
    }
    ids.width = local.width = count;
    if (count) {
        record_set_raster(record, "point_ids", &ids, TIFF_PLAIN);
        record_set_raster(record, "points", &local, TIFF_PLAIN);
    }
    raster_free(&ids);
    raster_free(&local);
}

/* A point takes its position from its first view. Until then its x is NaN. */
static bool add_points(Tracks *tracks, int *count, const View *view, const Raster *ids,
                       const Raster *local)
{
    if (ids->type != SAMPLE_U32 || ids->channels != 1 || local->type != SAMPLE_F32 ||
        local->channels != 3 || raster_pixels(ids) != raster_pixels(local))
        return fail("'point_ids' and 'points' are not a uint32 and 3 float32 for each point");
    Pose to_world = pose_inverse(&view->camera.pose);
    for (size_t i = 0; i < raster_pixels(ids); i++) {
        const float *p = local->f32 + 3 * i;
        if (ids->u32[i] >= MAX_TRACKS || !isfinite(p[0] + p[1] + p[2]))
            return fail("a point is not finite, or its id is not below %d", MAX_TRACKS);
        if (i && ids->u32[i] <= ids->u32[i - 1])
            return fail("'point_ids' do not rise");
        int id = (int)ids->u32[i];
        for (; *count <= id; ++*count) {
            tracks->positions = grow(tracks->positions, *count, sizeof(Vec3));
            tracks->positions[*count] = (Vec3){NAN, 0, 0};
        }
        if (isnan(tracks->positions[id].x))
            tracks->positions[id] = pose_apply(&to_world, (Vec3){p[0], p[1], p[2]});
        lists_append(&tracks->seen, id);
    }
    return true;
}

bool tracks_load(Tracks *tracks, const Scene *scene)
{
    int count = 0;
    bool ok = true;
    *tracks = (Tracks){0};
    for (int i = 0; ok && i < scene->count; i++) {
        const View *view = &scene->views[i];
        Raster ids = {0}, local = {0};
        lists_begin(&tracks->seen);
        if (record_find(&view->record, "points"))
            ok = (record_get_raster(&view->record, "point_ids", &ids) &&
                  record_get_raster(&view->record, "points", &local) &&
                  add_points(tracks, &count, view, &ids, &local)) ||
                 fail_in_view(view);
        raster_free(&ids);
        raster_free(&local);
    }
    tracks->observers = lists_transpose(&tracks->seen, count);
    return ok;
}
