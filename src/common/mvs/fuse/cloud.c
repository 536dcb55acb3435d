#include "mvs/fuse/cloud.h"

#include "base/memory.h"

#include <inttypes.h>
#include <string.h>

typedef struct __attribute__((packed)) {
    float position[3], normal[3];
    uint8_t colour[3];
} Vertex;

enum { COPY_BYTES = 1 << 20 };

bool cloud_open(Cloud *cloud)
{
    int scratch = open_scratch_file();
    *cloud = (Cloud){.vertices = scratch < 0 ? NULL : allocated(fdopen(scratch, "w+b"))};
    return cloud->vertices;
}

bool cloud_add(Cloud *cloud, const Point *points, size_t count, const int *views)
{
    (void)views;
    Vertex *vertices = allocate_pixels(count, sizeof *vertices);
    for (size_t i = 0; i < count; i++) {
        const Point *p = &points[i];
        vertices[i] = (Vertex){{(float)p->position.x, (float)p->position.y, (float)p->position.z},
                               {p->normal[0], p->normal[1], p->normal[2]},
                               {p->colour[0], p->colour[1], p->colour[2]}};
    }
    bool ok = fwrite(vertices, sizeof *vertices, count, cloud->vertices) == count ||
              fail_errno("cannot write a temporary file");
    cloud->count += (int64_t)count;
    free(vertices);
    return ok;
}

bool cloud_write(Cloud *cloud, Output *output)
{
    char *header =
        format_text("ply\nformat binary_little_endian 1.0\nelement vertex %" PRId64 "\n"
                    "property float x\nproperty float y\nproperty float z\n"
                    "property float nx\nproperty float ny\nproperty float nz\n"
                    "property uchar red\nproperty uchar green\nproperty uchar blue\nend_header\n",
                    cloud->count);
    char *buffer = allocate_pixels(COPY_BYTES, 1);
    bool ok =
        (fseek(cloud->vertices, 0, SEEK_SET) == 0 || fail_errno("cannot write a temporary file")) &&
        output_write(output, header, strlen(header));
    for (size_t size; ok && (size = fread(buffer, 1, COPY_BYTES, cloud->vertices)) > 0;)
        ok = output_write(output, buffer, size);
    free(buffer);
    free(header);
    return ok && (!ferror(cloud->vertices) || fail_errno("cannot read a temporary file"));
}

void cloud_close(Cloud *cloud)
{
    if (cloud->vertices)
        fclose(cloud->vertices);
}
