/* Ids count from 1 in the order of the file, and there are no rigs or frames, so every version of
 * COLMAP and OpenMVS gives an image the same index. */
#include "mvs/export/sparse.h"

#include "base/memory.h"
#include "mvs/model/colmap.h"
#include "mvs/tracks.h"

#include <string.h>

#define PUT(file, type, ...) fwrite((type[]){__VA_ARGS__}, sizeof((type[]){__VA_ARGS__}), 1, file)

typedef struct {
    const Scene *scene;
    Tracks tracks;
    int *ranks; /* of each view, or -1 */
    int *views; /* of each rank */
    int count;
    uint8_t (*colours)[3];
} Sparse;

static Vec3 project(const Sparse *sparse, int view, int point)
{
    const Pinhole *camera = &sparse->scene->views[view].camera;
    return pinhole_project(camera, pose_apply(&camera->pose, sparse->tracks.positions[point]));
}

static bool take_colours(Sparse *sparse, int index)
{
    const View *view = &sparse->scene->views[index];
    List points = lists_get(&sparse->tracks.seen, index);
    Raster image = {0};
    bool ok = !points.count || view_read(view, LAYER_IMAGE, &image);
    for (int i = 0; ok && i < points.count; i++) {
        Vec3 at = project(sparse, index, points.items[i]);
        for (int c = 0; c < 3 && pinhole_sees(&view->camera, at); c++)
            sparse->colours[points.items[i]][c] =
                raster_colour(&image, (size_t)at.y * image.width + (size_t)at.x, c);
    }
    raster_free(&image);
    return ok;
}

static void write_cameras(const Sparse *sparse, FILE *file)
{
    PUT(file, uint64_t, sparse->count);
    for (int rank = 0; rank < sparse->count; rank++) {
        const Pinhole *camera = &sparse->scene->views[sparse->views[rank]].camera;
        PUT(file, uint32_t, rank + 1, LENS_PINHOLE);
        PUT(file, uint64_t, camera->width, camera->height);
        PUT(file, double, camera->fx, camera->fy, camera->cx, camera->cy);
    }
}

static void write_images(const Sparse *sparse, FILE *file)
{
    PUT(file, uint64_t, sparse->count);
    for (int rank = 0; rank < sparse->count; rank++) {
        const View *view = &sparse->scene->views[sparse->views[rank]];
        List points = lists_get(&sparse->tracks.seen, sparse->views[rank]);
        Vec3 t = view->camera.pose.translation;
        double q[4];
        quaternion_of_rotation(view->camera.pose.rotation, q);
        PUT(file, uint32_t, rank + 1);
        PUT(file, double, q[0], q[1], q[2], q[3], t.x, t.y, t.z);
        PUT(file, uint32_t, rank + 1);
        fwrite(view->name, strlen(view->name) + 1, 1, file);
        PUT(file, uint64_t, points.count);
        for (int i = 0; i < points.count; i++) {
            Vec3 at = project(sparse, sparse->views[rank], points.items[i]);
            PUT(file, double, at.x, at.y);
            PUT(file, uint64_t, points.items[i] + 1);
        }
    }
}

/* A view lists its points in rising order, so counting gives each observation's index. */
static void write_points(const Sparse *sparse, FILE *file)
{
    const Lists *observers = &sparse->tracks.observers;
    int *written = allocate(sparse->scene->count, sizeof *written), count = 0;
    for (int point = 0; point < observers->count; point++)
        count += lists_get(observers, point).count > 0;
    PUT(file, uint64_t, count);
    for (int point = 0; point < observers->count; point++) {
        List views = lists_get(observers, point);
        Vec3 at = sparse->tracks.positions[point];
        if (!views.count)
            continue;
        PUT(file, uint64_t, point + 1);
        PUT(file, double, at.x, at.y, at.z);
        fwrite(sparse->colours[point], 3, 1, file);
        PUT(file, double, 0);
        PUT(file, uint64_t, views.count);
        for (int i = 0; i < views.count; i++) {
            uint32_t observation = written[views.items[i]]++;
            PUT(file, uint32_t, sparse->ranks[views.items[i]] + 1, observation);
        }
    }
    free(written);
}

static bool write_files(const Sparse *sparse, const char *folder)
{
    static const struct {
        const char *name;
        void (*write)(const Sparse *sparse, FILE *file);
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

bool sparse_write(const char *folder, const Scene *scene)
{
    Sparse sparse = {.scene = scene,
                     .ranks = scene_model_ranks(scene),
                     .views = allocate(scene->count, sizeof(int))};
    bool ok = tracks_load(&sparse.tracks, scene);
    sparse.colours = allocate(sparse.tracks.observers.count, sizeof *sparse.colours);
    for (int view = 0; ok && view < scene->count; view++)
        if (sparse.ranks[view] >= 0) {
            sparse.views[sparse.ranks[view]] = view;
            sparse.count++;
            ok = take_colours(&sparse, view);
        }
    ok = ok && write_files(&sparse, folder);
    tracks_free(&sparse.tracks);
    free(sparse.colours);
    free(sparse.views);
    free(sparse.ranks);
    return ok;
}
