/* Two halves are two eyes if a nearly level flow takes one to the other: then their horizontal
 * gradients correlate. An eye of an unlikely shape is taken to be squeezed to half its size. */
#include "vseg/video/layout.h"

#include "base/linear.h"
#include "base/memory.h"
#include "image/filters.h"
#include "vseg/flow/flow.h"

enum { BLACK = 24, LIT = 48, SMALLEST_EYE = 16, PROBE_WIDTH = 192, PROBE_HEIGHT = 108 };
#define LEAST_LIKENESS 0.6
#define NARROWEST_EYE 0.98
#define WIDEST_EYE 2.6

const char *const layout_names[] = {"auto", "sbs", "tb", "half-sbs", "half-tb", "mono", NULL};

static int brightness(const Raster *rgbx, int x, int y)
{
    const uint8_t *pixel = rgbx->u8 + 4 * ((size_t)y * rgbx->width + x);
    return MAX(pixel[0], MAX(pixel[1], pixel[2]));
}

bool picture_is_telling(const Raster *rgbx)
{
    const int step = 4;
    long samples = 0, lit = 0, edges = 0;
    for (int y = 0; y < rgbx->height; y += step) {
        for (int x = step; x < rgbx->width; x += step, samples++) {
            lit += brightness(rgbx, x, y) > LIT;
            edges += abs(brightness(rgbx, x, y) - brightness(rgbx, x - step, y)) > 3;
        }
    }
    return 8 * lit > samples && 50 * edges > samples;
}

/* A little ringing from the codec is allowed. */
static bool is_black(Box line, const Raster *pictures, int count)
{
    long sum = 0, bright = 0, pixels = (long)line.width * line.height * count;
    for (int i = 0; i < count; i++) {
        for (int y = line.y; y < line.y + line.height; y++) {
            for (int x = line.x; x < line.x + line.width; x++) {
                sum += brightness(&pictures[i], x, y);
                bright += brightness(&pictures[i], x, y) > BLACK;
            }
        }
    }
    return 3 * sum < BLACK * pixels && 50 * bright < pixels;
}

/* The thickness of the bar at a box's start or end, along x or y. */
static int bar_of(Box box, bool along_x, bool at_end, const Raster *pictures, int count)
{
    int length = along_x ? box.width : box.height, bar = 0;
    for (; bar < length * 2 / 5; bar++) {
        int offset = at_end ? length - 1 - bar : bar;
        Box line = along_x ? (Box){box.x + offset, box.y, 1, box.height}
                           : (Box){box.x, box.y + offset, box.width, 1};
        if (!is_black(line, pictures, count))
            break;
    }
    return bar;
}

/* Bars mirror each other about the picture's centre, whether they frame each eye or the pair. */
static void trim_bars(Eyes *eyes, bool along_x, const Raster *pictures, int count)
{
    Box *boxes = eyes->content;
    int bars[2];
    for (int side = 0; side < 2; side++)
        bars[side] = MIN(bar_of(boxes[0], along_x, side, pictures, count),
                         bar_of(boxes[1], along_x, !side, pictures, count));
    for (int eye = 0; eye < 2; eye++) {
        *(along_x ? &boxes[eye].x : &boxes[eye].y) += bars[eye];
        *(along_x ? &boxes[eye].width : &boxes[eye].height) -= bars[0] + bars[1];
    }
}

Eyes find_eyes(Layout layout, const Raster *size, const Raster *pictures, int count)
{
    Box first = whole_of(size), second = first;
    if (layout == LAYOUT_SBS || layout == LAYOUT_HALF_SBS) {
        first.width = second.width = size->width / 2;
        second.x = size->width - second.width;
    } else if (layout != LAYOUT_MONO) {
        first.height = second.height = size->height / 2;
        second.y = size->height - second.height;
    }
    Eyes eyes = {{first, second}, {first, second}};
    trim_bars(&eyes, false, pictures, count);
    trim_bars(&eyes, true, pictures, count);
    return eyes;
}

static FlowPyramid probe_of(const Raster *picture, Box box)
{
    Raster small = image_resize(picture, box, PROBE_WIDTH, PROBE_HEIGHT);
    FlowPyramid pyramid = flow_pyramid_new(filters()->to_grey(&small));
    raster_free(&small);
    return pyramid;
}

static double slope_at(const Plane *grey, int x, int y)
{
    double slope = plane_row(grey, y)[x + 1] - plane_row(grey, y)[x - 1];
    return slope / sqrt(fabs(slope) + 1); /* so that a few strong edges do not decide */
}

static double likeness_of(const Raster *picture, const Eyes *eyes)
{
    FlowPyramid a = probe_of(picture, eyes->content[0]), b = probe_of(picture, eyes->content[1]);
    Flow flow = flow_between(&a, &b);
    double aa = 1, bb = 1, ab = 0;
    for (int y = 0; y < PROBE_HEIGHT; y++) {
        for (int x = 0; x < PROBE_WIDTH; x++) {
            int to_x = x + (int)lrintf(plane_row(&flow.u, y)[x]);
            int rise = (int)lrintf(plane_row(&flow.v, y)[x]);
            double p = slope_at(a.level, x, y);
            double q = slope_at(b.level, CLAMP(to_x, 0, PROBE_WIDTH - 1),
                                CLAMP(y + rise, 0, PROBE_HEIGHT - 1));
            aa += p * p;
            bb += q * q;
            ab += abs(rise) < PROBE_HEIGHT / 12 ? p * q : 0;
        }
    }
    flow_free(&flow);
    flow_pyramid_free(&a);
    flow_pyramid_free(&b);
    return ab / sqrt(aa * bb);
}

static double mean_likeness(Layout layout, const Raster *pictures, int count)
{
    if (!count || MIN(pictures->width, pictures->height) < 2 * SMALLEST_EYE)
        return 0;
    Eyes eyes = find_eyes(layout, pictures, pictures, count);
    return (likeness_of(&pictures[0], &eyes) + likeness_of(&pictures[count - 1], &eyes)) / 2;
}

Layout choose_layout(Packing packing, const Raster *size, const Raster *pictures, int count)
{
    if (packing == PACKING_UNKNOWN) {
        double beside = mean_likeness(LAYOUT_SBS, pictures, count);
        double above = mean_likeness(LAYOUT_TB, pictures, count);
        if (MAX(beside, above) < LEAST_LIKENESS)
            return LAYOUT_MONO;
        packing = beside >= above ? PACKING_SIDE_BY_SIDE : PACKING_TOP_BOTTOM;
    }
    double shape = (double)size->width / size->height;
    if (packing == PACKING_SIDE_BY_SIDE)
        return shape / 2 < NARROWEST_EYE && shape > 1.3 ? LAYOUT_HALF_SBS : LAYOUT_SBS;
    return shape * 2 > WIDEST_EYE ? LAYOUT_HALF_TB : LAYOUT_TB;
}
