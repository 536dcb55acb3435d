#include "mvs/fuse/cloud.h"

#include "base/memory.h"
#include "mvs/fuse/thinning.h"

#include <float.h>
#include <inttypes.h>
#include <string.h>

enum { BATCH = 256, MAX_MEMBERS = 32, COUNT_DIGITS = 19 };
enum { LARGEST_VERTEX = 3 * sizeof(double) + 3 * sizeof(float) + 3 };

/* Floats serve until they would round a point by a twentieth of the size of a pixel there. */
static Precision precision_for(const Scene *scene)
{
    for (const View *view = scene->views; view < scene->views + scene->count; view++)
        if (view->source_count && vec_length(view->camera.pose.translation) * FLT_EPSILON / 2 >
                                      0.05 * sqrt(view->near * view->far) / view->camera.fx)
            return PRECISION_DOUBLE;
    return PRECISION_FLOAT;
}

/* A comment pads it to the same length for any count. */
static char *header_of(const Cloud *cloud)
{
    const char *type = cloud->options.precision == PRECISION_DOUBLE ? "double" : "float";
    int padding = COUNT_DIGITS - snprintf(NULL, 0, "%" PRId64, cloud->count);
    return format_text(
        "ply\nformat binary_little_endian 1.0\ncomment stereopipe%*s\n"
        "element vertex %" PRId64 "\n"
        "property %s x\nproperty %s y\nproperty %s z\n"
        "property float nx\nproperty float ny\nproperty float nz\n"
        "property uchar red\nproperty uchar green\nproperty uchar blue\nend_header\n",
        padding, "", cloud->count, type, type, type);
}

bool cloud_open(Cloud *cloud, const Scene *scene, const CloudOptions *options, Output *ply,
                Output *visibility)
{
    *cloud = (Cloud){*options, .ranks = scene_model_ranks(scene),
                     .thinning = options->voxel > 0 ? thinning_new(options->voxel) : NULL};
    if (options->precision == PRECISION_AUTO)
        cloud->options.precision = precision_for(scene);
    char *header = header_of(cloud);
    bool ok = draft_open(&cloud->vertices, ply, strlen(header)) &&
              (!visibility || draft_open(&cloud->views, visibility, sizeof cloud->count));
    free(header);
    return ok;
}

static uint8_t *pack_vertex(const Point *point, bool wide, uint8_t *to)
{
    Vec3 p = point->position;
    to = wide ? mempcpy(to, &p, sizeof p)
              : mempcpy(to, (float[]){(float)p.x, (float)p.y, (float)p.z}, 3 * sizeof(float));
    to = mempcpy(to, point->normal, sizeof point->normal);
    return mempcpy(to, point->colour, sizeof point->colour);
}

static uint32_t *pack_views(const Cloud *cloud, uint32_t members, const int *views, uint32_t *to)
{
    *to++ = __builtin_popcount(members);
    for (; members; members &= members - 1)
        *to++ = cloud->ranks[views[__builtin_ctz(members)]];
    return to;
}

static bool in_box(const double *box, Vec3 p)
{
    return !box || (p.x >= box[0] && p.y >= box[1] && p.z >= box[2] && p.x <= box[3] &&
                    p.y <= box[4] && p.z <= box[5]);
}

static bool add_batch(Cloud *cloud, const Point *points, size_t count, const int *views)
{
    uint8_t vertices[BATCH * LARGEST_VERTEX], *vertex = vertices;
    uint32_t lists[BATCH * (MAX_MEMBERS + 1)], *list = lists;
    for (const Point *point = points; point < points + count; point++) {
        if (!in_box(cloud->options.box, point->position)) {
            cloud->outside++;
        } else if (cloud->thinning) {
            cloud->count = (int64_t)thinning_add(cloud->thinning, point, views);
        } else {
            vertex = pack_vertex(point, cloud->options.precision == PRECISION_DOUBLE, vertex);
            list = cloud->views.output ? pack_views(cloud, point->members, views, list) : list;
            cloud->count++;
        }
    }
    return draft_write(&cloud->vertices, vertices, vertex - vertices) &&
           (!cloud->views.output ||
            draft_write(&cloud->views, lists, (list - lists) * sizeof *list));
}

bool cloud_add(Cloud *cloud, const Point *points, size_t count, const int *views)
{
    for (size_t done = 0; done < count; done += BATCH)
        if (!add_batch(cloud, points + done, MIN(count - done, BATCH), views))
            return false;
    return true;
}

/* Replaces the cubes by their mean points. */
static bool finish_thinning(Cloud *cloud)
{
    Thinning *thinning = cloud->thinning;
    int64_t cubes = cloud->count;
    bool ok = true;
    cloud->thinning = NULL, cloud->options.box = NULL, cloud->count = 0;
    for (int64_t cube = 0; ok && cube < cubes; cube++) {
        const int *views;
        Point mean = thinning_mean(thinning, cube, &views);
        ok = add_batch(cloud, &mean, 1, views);
    }
    thinning_free(thinning);
    return ok;
}

bool cloud_finish(Cloud *cloud)
{
    if (cloud->thinning && !finish_thinning(cloud))
        return false;
    char *header = header_of(cloud);
    bool ok = (!cloud->views.output || draft_finish(&cloud->views, &cloud->count)) &&
              draft_finish(&cloud->vertices, header);
    free(header);
    return ok;
}

void cloud_close(Cloud *cloud)
{
    draft_close(&cloud->vertices);
    draft_close(&cloud->views);
    thinning_free(cloud->thinning);
    free(cloud->ranks);
}
