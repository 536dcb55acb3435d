#include "image/plane.h"

#include "base/memory.h"

#include <string.h>

static float *plane_memory(const Plane *plane)
{
    return plane_row(plane, -PLANE_MARGIN) - PLANE_MARGIN;
}

static size_t plane_bytes(const Plane *plane)
{
    return (size_t)plane->stride * (plane->height + 2 * PLANE_MARGIN) * sizeof(float);
}

Plane plane_new(int width, int height)
{
    int vectors = (width + PLANE_MARGIN - 1) / PLANE_MARGIN + 2;
    Plane plane = {width, height, (ptrdiff_t)vectors * PLANE_MARGIN, NULL};
    plane.origin = allocate_pixels(plane_bytes(&plane), 1);
    plane.origin += (plane.stride + 1) * PLANE_MARGIN;
    return plane;
}

Plane plane_zeroed(int width, int height)
{
    Plane plane = plane_new(width, height);
    memset(plane_memory(&plane), 0, plane_bytes(&plane));
    return plane;
}

Plane plane_copy(const Plane *plane)
{
    Plane copy = plane_new(plane->width, plane->height);
    memcpy(plane_memory(&copy), plane_memory(plane), plane_bytes(plane));
    return copy;
}

void plane_free(Plane *plane)
{
    if (plane->origin)
        free(plane_memory(plane));
    *plane = (Plane){0};
}

void planes_free(Plane *planes, int count)
{
    for (int i = 0; i < count; i++)
        plane_free(&planes[i]);
}

static void fill_margin(float *from, float value)
{
    for (int i = 0; i < PLANE_MARGIN; i++)
        from[i] = value;
}

void plane_extend(const Plane *plane, int reach)
{
    for (int y = 0; y < plane->height; y++) {
        float *row = plane_row(plane, y), last = row[plane->width - 1];
        fill_margin(row - PLANE_MARGIN, row[0]);
        fill_margin(row + plane->width, last);
        fill_margin(row + plane->stride - PLANE_MARGIN - PLANE_MARGIN, last);
    }
    float *top = plane->origin - PLANE_MARGIN, *bottom = top + (plane->height - 1) * plane->stride;
    for (int i = 1; i <= reach; i++) {
        memcpy(top - i * plane->stride, top, plane->stride * sizeof *top);
        memcpy(bottom + i * plane->stride, bottom, plane->stride * sizeof *top);
    }
}
