/* A pixel takes the label of one of the nine working pixels around it: the one with the least
 *
 *     |difference of colour|^2 + NEARNESS distance^2.
 *
 * The choice does not depend on the labels, and is made only where those nine differ. */
#include "vseg/enlarge.h"

#include "base/linear.h"
#include "base/memory.h"
#include "vseg/folder.h"

#define NEARNESS 200.0F

static bool is_interior(const Raster *labels, int x, int y)
{
    const uint16_t *at = labels->u16 + (size_t)y * labels->width + x;
    ptrdiff_t left = x > 0, right = x + 1 < labels->width;
    const uint16_t *up = y > 0 ? at - labels->width : at;
    const uint16_t *down = y + 1 < labels->height ? at + labels->width : at;
    return (at[-left] == *at) & (at[right] == *at) & (up[-left] == *at) & (*up == *at) &
           (up[right] == *at) & (down[-left] == *at) & (*down == *at) & (down[right] == *at);
}

static int nearest_like(const Raster *small, const uint8_t *colour, float x, float y)
{
    float least = INFINITY;
    int best = 0;
    for (int v = MAX((int)y - 1, 0); v <= MIN((int)y + 1, small->height - 1); v++) {
        for (int u = MAX((int)x - 1, 0); u <= MIN((int)x + 1, small->width - 1); u++) {
            const uint8_t *other = small->u8 + 4 * ((size_t)v * small->width + u);
            int r = colour[0] - other[0], g = colour[1] - other[1], b = colour[2] - other[2];
            float dx = (float)u + 0.5F - x, dy = (float)v + 0.5F - y;
            float cost = (float)(r * r + g * g + b * b) + NEARNESS * (dx * dx + dy * dy);
            best = cost < least ? v * small->width + u : best;
            least = MIN(cost, least);
        }
    }
    return best;
}

static void enlarge_content(const Raster *labels, Box box, const Raster *view, const Raster *large)
{
    Raster small = image_resize(view, box, labels->width, labels->height);
    float step_x = (float)labels->width / (float)box.width;
    float step_y = (float)labels->height / (float)box.height;
    bool *interior = allocate(labels->width, sizeof *interior);
    for (int y = 0, known_row = -1; y < box.height; y++) {
        float small_y = ((float)y + 0.5F) * step_y;
        int row = MIN((int)small_y, labels->height - 1);
        for (int x = 0; row != known_row && x < labels->width; x++)
            interior[x] = is_interior(labels, x, row);
        known_row = row;
        size_t at = (size_t)(box.y + y) * view->width + box.x;
        for (int x = 0; x < box.width; x++, at++) {
            float small_x = ((float)x + 0.5F) * step_x;
            int column = MIN((int)small_x, labels->width - 1);
            large->u16[at] = labels->u16[interior[column] ? row * labels->width + column
                                                          : nearest_like(&small, view->u8 + 4 * at,
                                                                         small_x, small_y)];
        }
    }
    free(interior);
    raster_free(&small);
}

static uint16_t commonest(const Raster *labels)
{
    int *counts = allocate(UINT16_MAX + 1, sizeof *counts);
    uint16_t best = 0;
    for (size_t i = 0; i < raster_pixels(labels); i++)
        if (++counts[labels->u16[i]] > counts[best])
            best = labels->u16[i];
    free(counts);
    return best;
}

Raster labels_enlarge(const Raster *labels, const Clip *clip, const Raster *view_rgbx)
{
    if (labels->width == clip->width && labels->height == clip->height)
        return raster_crop(labels, whole_of(labels));
    Raster large = raster_new(clip->width, clip->height, 1, SAMPLE_U16);
    if (clip->content.width < clip->width || clip->content.height < clip->height) {
        uint16_t bars = commonest(labels);
        for (size_t i = 0; i < raster_pixels(&large); i++)
            large.u16[i] = bars;
    }
    enlarge_content(labels, clip->content, view_rgbx, &large);
    return large;
}

Raster member_labels(const Frame *frame, int member)
{
    const int *labels = frame_member(frame, member);
    int *folded = allocate(frame->atoms.count, sizeof *folded);
    for (int i = 0; i < frame->atoms.count; i++)
        folded[i] = (labels[i] - 1) % (VOID_LABEL - 1) + 1;
    Raster painted = labels_paint(&frame->atoms.map, folded);
    free(folded);
    return painted;
}
