#include "mvs/model/colmap.h"

#include "base/memory.h"
#include "base/progress.h"
#include "mvs/model/readers.h"

#include <inttypes.h>

static int compare_ids(const void *a, const void *b)
{
    int64_t first = ((const IdEntry *)a)->id, second = ((const IdEntry *)b)->id;
    return (first > second) - (first < second);
}

static bool sort_ids(IdEntry *entries, int count, const char *kind)
{
    if (count == 0)
        return fail("there is no %s", kind);
    qsort(entries, count, sizeof *entries, compare_ids);
    for (int i = 1; i < count; i++)
        if (entries[i].id == entries[i - 1].id)
            return fail("the %s id %" PRId64 " is used twice", kind, entries[i].id);
    return true;
}

static int find_id(const IdEntry *entries, int count, int64_t id)
{
    const IdEntry *entry = bsearch(&(IdEntry){id, 0}, entries, count, sizeof *entries, compare_ids);
    return entry ? entry->index : -1;
}

bool colmap_add_camera(Colmap *colmap, int64_t id, int model, const double size[2],
                       const double *parameters)
{
    int index = colmap->lens_count;
    if (index == MODEL_MAX_PHOTOS)
        return fail("there are more than %d cameras", MODEL_MAX_PHOTOS);
    colmap->lenses = grow(colmap->lenses, index, sizeof *colmap->lenses);
    colmap->lens_ids = grow(colmap->lens_ids, index, sizeof *colmap->lens_ids);
    colmap->lens_ids[colmap->lens_count++] = (IdEntry){id, index};
    return lens_make(model, size[0], size[1], parameters, &colmap->lenses[index]) ||
           fail_in("camera %" PRId64, id);
}

bool colmap_finish_cameras(Colmap *colmap)
{
    return sort_ids(colmap->lens_ids, colmap->lens_count, "camera");
}

Mat3 rotation_of_quaternion(const double q[4])
{
    double w = q[0], x = q[1], y = q[2], z = q[3], s = 2 / (w * w + x * x + y * y + z * z);
    return (Mat3){{{1 - s * (y * y + z * z), s * (x * y - w * z), s * (x * z + w * y)},
                   {s * (x * y + w * z), 1 - s * (x * x + z * z), s * (y * z - w * x)},
                   {s * (x * z - w * y), s * (y * z + w * x), 1 - s * (x * x + y * y)}}};
}

/* The rows of this table are 4w q, 4x q, 4y q and 4z q. The longest loses the least precision. */
void quaternion_of_rotation(Mat3 rotation, double q[4])
{
    Vec3 a = rotation.row[0], b = rotation.row[1], c = rotation.row[2];
    const double rows[4][4] = {{1 + a.x + b.y + c.z, c.y - b.z, a.z - c.x, b.x - a.y},
                               {c.y - b.z, 1 + a.x - b.y - c.z, a.y + b.x, a.z + c.x},
                               {a.z - c.x, a.y + b.x, 1 - a.x + b.y - c.z, b.z + c.y},
                               {b.x - a.y, a.z + c.x, b.z + c.y, 1 - a.x - b.y + c.z}};
    int best = 0;
    for (int i = 1; i < 4; i++)
        best = rows[i][i] > rows[best][best] ? i : best;
    for (int i = 0; i < 4; i++)
        q[i] = rows[best][i] / (2 * sqrt(rows[best][best]));
}

bool colmap_add_image(Colmap *colmap, int64_t id, const double pose[7], int64_t camera,
                      const char *name, size_t name_length)
{
    Photo *photo = model_add_photo(colmap->model, name, name_length);
    if (!photo)
        return false;
    int lens = find_id(colmap->lens_ids, colmap->lens_count, camera);
    if (lens < 0)
        return fail("%s has the camera %" PRId64 ", which the model lacks", photo->name, camera);
    photo->id = id;
    photo->lens = colmap->lenses[lens];
    return photo_set_pose(photo, rotation_of_quaternion(pose), (Vec3){pose[4], pose[5], pose[6]});
}

bool colmap_finish_images(Colmap *colmap)
{
    Model *model = colmap->model;
    if (!model_sort_photos(model))
        return false;
    colmap->track = allocate(model->photo_count, sizeof *colmap->track);
    colmap->photo_ids = allocate(model->photo_count, sizeof *colmap->photo_ids);
    for (int i = 0; i < model->photo_count; i++)
        colmap->photo_ids[i] = (IdEntry){model->photos[i].id, i};
    return sort_ids(colmap->photo_ids, model->photo_count, "image");
}

void colmap_add_observer(Colmap *colmap, int64_t image)
{
    int photo = find_id(colmap->photo_ids, colmap->model->photo_count, image);
    if (photo < 0)
        colmap->strays++;
    else if (colmap->track_length < colmap->model->photo_count)
        colmap->track[colmap->track_length++] = photo;
}

bool colmap_add_point(Colmap *colmap, int64_t id, const double position[3])
{
    Model *model = colmap->model;
    SparsePoint point = {{position[0], position[1], position[2]},
                         .id = (uint64_t)id % (FIRST_FOUND_ID - 1)};
    const int length = colmap->track_length, stride = 1 + (length - 1) / MAX_OBSERVERS;
    if (!isfinite(vec_length(point.position)))
        return fail("point %" PRId64 " has no finite position", id);
    if (!model->points)
        model->points = shelves_new(model->photo_count);
    colmap->track_length = 0;
    for (int own = 0; own < length; own++) {
        point.count = 0;
        for (int other = (int)(point.id % stride); other < length; other += stride)
            if (other != own)
                point.observers[point.count++] = colmap->track[other];
        if (!shelves_put(model->points, colmap->track[own], &point))
            return false;
    }
    return true;
}

bool colmap_finish(Colmap *colmap, bool ok)
{
    if (ok && colmap->strays)
        report("the points have %zu observations by images that the model does not list",
               colmap->strays);
    free(colmap->lenses);
    free(colmap->track);
    free(colmap->lens_ids);
    free(colmap->photo_ids);
    return ok;
}
