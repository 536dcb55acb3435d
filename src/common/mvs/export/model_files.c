/* Ids count from 1 in the order of the file, and there are no rigs or frames, so every version of
 * COLMAP and OpenMVS gives an image the same index. */
#include "mvs/export/model_files.h"

#include "base/memory.h"
#include "mvs/model/colmap.h"
#include "mvs/sparse/points.h"

#include <string.h>

#define PUT(file, type, ...) fwrite((type[]){__VA_ARGS__}, sizeof((type[]){__VA_ARGS__}), 1, file)

typedef struct {
    Vec3 position;
    uint32_t point;
    int rank;  /* of the view */
    int index; /* among that view's observations */
    uint8_t colour[3];
} Observation;

typedef struct {
    const Scene *scene;
    int *ranks; /* of each view, or -1 */
    int *views; /* of each rank */
    int count;
    Observation *observations;
    size_t observation_count;
} Sparse;

static void observe(Sparse *sparse, Observation observation, int view)
{
    if ((observation.rank = sparse->ranks[view]) < 0)
        return;
    sparse->observations =
        grow(sparse->observations, sparse->observation_count, sizeof observation);
    sparse->observations[sparse->observation_count++] = observation;
}

static Vec3 project(const Pinhole *camera, Vec3 position)
{
    return pinhole_project(camera, pose_apply(&camera->pose, position));
}

static bool gather_observations(Sparse *sparse, int index)
{
    const View *view = &sparse->scene->views[index];
    SparsePoints points = {0};
    Raster image = {0};
    bool ok = sparse_points_load(view, sparse->scene->count, &points) &&
              (!points.count || view_read(view, LAYER_IMAGE, &image));
    for (int i = 0; ok && i < points.count; i++) {
        const SparsePoint *point = &points.items[i];
        Observation observation = {point->position, .point = point->id};
        Vec3 at = project(&view->camera, point->position);
        for (int c = 0; c < 3 && pinhole_sees(&view->camera, at); c++)
            observation.colour[c] =
                raster_colour(&image, (size_t)at.y * image.width + (size_t)at.x, c);
        observe(sparse, observation, index);
        for (int k = 0; point->id >= FIRST_FOUND_ID && k < point->count; k++)
            observe(sparse, observation, point->observers[k]);
    }
    raster_free(&image);
    free(points.items);
    return ok;
}

static int by_view(const void *left, const void *right)
{
    const Observation *a = left, *b = right;
    return a->rank != b->rank ? a->rank - b->rank : (a->point > b->point) - (a->point < b->point);
}

static int by_point(const void *left, const void *right)
{
    const Observation *a = left, *b = right;
    return a->point != b->point ? (a->point > b->point) - (a->point < b->point) : a->rank - b->rank;
}

static void write_cameras(Sparse *sparse, FILE *file)
{
    PUT(file, uint64_t, sparse->count);
    for (int rank = 0; rank < sparse->count; rank++) {
        const Pinhole *camera = &sparse->scene->views[sparse->views[rank]].camera;
        PUT(file, uint32_t, rank + 1, LENS_PINHOLE);
        PUT(file, uint64_t, camera->width, camera->height);
        PUT(file, double, camera->fx, camera->fy, camera->cx, camera->cy);
    }
}

static void write_image(const View *view, int rank, Observation *seen, int count, FILE *file)
{
    Vec3 t = view->camera.pose.translation;
    double q[4];
    quaternion_of_rotation(view->camera.pose.rotation, q);
    PUT(file, uint32_t, rank + 1);
    PUT(file, double, q[0], q[1], q[2], q[3], t.x, t.y, t.z);
    PUT(file, uint32_t, rank + 1);
    fwrite(view->name, strlen(view->name) + 1, 1, file);
    PUT(file, uint64_t, count);
    for (int i = 0; i < count; i++) {
        Vec3 at = project(&view->camera, seen[i].position);
        PUT(file, double, at.x, at.y);
        PUT(file, uint64_t, seen[i].point);
        seen[i].index = i;
    }
}

static void write_images(Sparse *sparse, FILE *file)
{
    Observation *at = sparse->observations, *end = at + sparse->observation_count;
    qsort(at, sparse->observation_count, sizeof *at, by_view);
    PUT(file, uint64_t, sparse->count);
    for (int rank = 0; rank < sparse->count; rank++) {
        Observation *first = at;
        while (at < end && at->rank == rank)
            at++;
        write_image(&sparse->scene->views[sparse->views[rank]], rank, first, (int)(at - first),
                    file);
    }
}

/* After the images, which number the observations. */
static void write_points(Sparse *sparse, FILE *file)
{
    Observation *all = sparse->observations, *end = all + sparse->observation_count;
    uint64_t count = 0;
    qsort(all, sparse->observation_count, sizeof *all, by_point);
    for (const Observation *at = all; at < end; at++)
        count += at == all || at[-1].point != at->point;
    PUT(file, uint64_t, count);
    for (const Observation *at = all, *next = all; at < end;) {
        while (next < end && next->point == at->point)
            next++;
        PUT(file, uint64_t, at->point);
        PUT(file, double, at->position.x, at->position.y, at->position.z);
        fwrite(at->colour, sizeof at->colour, 1, file);
        PUT(file, double, 0);
        PUT(file, uint64_t, next - at);
        for (; at < next; at++)
            PUT(file, uint32_t, at->rank + 1, at->index);
    }
}

static bool write_files(Sparse *sparse, const char *folder)
{
    static const struct {
        const char *name;
        void (*write)(Sparse *sparse, FILE *file);
    } files[] = {{"cameras", write_cameras}, {"images", write_images}, {"points3D", write_points}};
    char *unfinished = format_text("%s.part", folder);
    bool ok = true;
    for (int i = 0; ok && i < COUNT_OF(files); i++) {
        Output output = {0};
        char *path = format_text("%s/%s.bin", unfinished, files[i].name);
        if ((ok = make_parent_folders(path) && output_open(&output, path)))
            files[i].write(sparse, output.file);
        ok = output_close(&output, ok);
        free(path);
    }
    ok = ok && (rename(unfinished, folder) == 0 || fail_errno("cannot make %s", folder));
    free(unfinished);
    return ok;
}

bool write_model_files(const char *folder, const Scene *scene)
{
    Sparse sparse = {.scene = scene,
                     .ranks = scene_model_ranks(scene),
                     .views = allocate(scene->count, sizeof(int))};
    bool ok = true;
    sparse.observations = allocate(1, sizeof *sparse.observations);
    for (int view = 0; ok && view < scene->count; view++)
        if (sparse.ranks[view] >= 0) {
            sparse.views[sparse.ranks[view]] = view;
            sparse.count++;
            ok = gather_observations(&sparse, view);
        }
    ok = ok && write_files(&sparse, folder);
    free(sparse.observations);
    free(sparse.views);
    free(sparse.ranks);
    return ok;
}
