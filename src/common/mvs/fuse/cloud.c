#include "mvs/fuse/cloud.h"

#include "base/memory.h"
#include "mvs/fuse/thinning.h"

#include <float.h>
#include <inttypes.h>
#include <string.h>

enum { COPY_BYTES = 1 << 20, BATCH = 256, MAX_MEMBERS = 32 };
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

bool cloud_open(Cloud *cloud, const Scene *scene, const CloudOptions *options)
{
    *cloud = (Cloud){*options, .ranks = scene_model_ranks(scene),
                     .thinning = options->voxel > 0 ? thinning_new(options->voxel) : NULL};
    if (options->precision == PRECISION_AUTO)
        cloud->options.precision = precision_for(scene);
    return (cloud->vertices = open_scratch_stream()) &&
           (!options->with_views || (cloud->views = open_scratch_stream()));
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

static bool set_aside(FILE *file, const void *start, const void *end)
{
    size_t size = (const char *)end - (const char *)start;
    return !size || fwrite(start, 1, size, file) == size ||
           fail_errno("cannot write a temporary file (see TMPDIR)");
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
            list = cloud->views ? pack_views(cloud, point->members, views, list) : list;
            cloud->count++;
        }
    }
    return set_aside(cloud->vertices, vertices, vertex) && set_aside(cloud->views, lists, list);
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

static bool copy_out(const void *header, size_t header_size, FILE *body, Output *output)
{
    char *buffer = allocate_pixels(COPY_BYTES, 1);
    bool ok = (fseek(body, 0, SEEK_SET) == 0 ||
               fail_errno("cannot write a temporary file (see TMPDIR)")) &&
              output_write(output, header, header_size);
    for (size_t size; ok && (size = fread(buffer, 1, COPY_BYTES, body)) > 0;)
        ok = output_write(output, buffer, size);
    free(buffer);
    return ok && (!ferror(body) || fail_errno("cannot read a temporary file")) &&
           (fflush(output->file) == 0 || fail_errno("cannot write %s", output->name));
}

bool cloud_write(Cloud *cloud, Output *ply, Output *visibility)
{
    if (cloud->thinning && !finish_thinning(cloud))
        return false;
    const char *type = cloud->options.precision == PRECISION_DOUBLE ? "double" : "float";
    char *header =
        format_text("ply\nformat binary_little_endian 1.0\nelement vertex %" PRId64 "\n"
                    "property %s x\nproperty %s y\nproperty %s z\n"
                    "property float nx\nproperty float ny\nproperty float nz\n"
                    "property uchar red\nproperty uchar green\nproperty uchar blue\nend_header\n",
                    cloud->count, type, type, type);
    bool ok =
        (!cloud->views || copy_out(&cloud->count, sizeof cloud->count, cloud->views, visibility)) &&
        copy_out(header, strlen(header), cloud->vertices, ply);
    free(header);
    return ok;
}

void cloud_close(Cloud *cloud)
{
    if (cloud->vertices)
        fclose(cloud->vertices);
    if (cloud->views)
        fclose(cloud->views);
    thinning_free(cloud->thinning);
    free(cloud->ranks);
}
