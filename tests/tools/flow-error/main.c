/* Prints the mean end-point error of our flow on a Middlebury pair, and its least CPU time. */
#include "base/input.h"
#include "base/linear.h"
#include "base/memory.h"
#include "base/tool.h"
#include "image/codec.h"
#include "image/filters.h"
#include "vseg/flow/flow.h"
#include "vseg/picture.h"

#include <time.h>

enum { FLO_HEADER = 12, RUNS = 10 };
#define UNKNOWN_FLOW 1e9F

static const Tool tool = {"flow-error", "FIRST.png SECOND.png TRUTH.flo",
                          "Measures the optical flow against the truth.", 0, NULL};

static bool read_grey(const char *path, Plane *grey)
{
    Raster rgb;
    if (!image_read(path, &rgb))
        return false;
    if (rgb.channels != 3 || rgb.type != SAMPLE_U8)
        return fail("%s is not 8-bit RGB", path);
    Raster rgbx = picture_repack(&rgb);
    *grey = filters()->to_grey(&rgbx);
    raster_free(&rgb);
    raster_free(&rgbx);
    return true;
}

static double mean_error(const Flow *flow, const float *truth)
{
    double sum = 0, known = 0;
    for (int y = 0; y < flow->u.height; y++) {
        for (int x = 0; x < flow->u.width; x++, truth += 2) {
            if (fabsf(truth[0]) >= UNKNOWN_FLOW)
                continue;
            sum +=
                hypotf(plane_row(&flow->u, y)[x] - truth[0], plane_row(&flow->v, y)[x] - truth[1]);
            known++;
        }
    }
    return sum / known;
}

static void measure(const Plane greys[2], const float *truth)
{
    double least = INFINITY, error = 0;
    for (int run = 0; run < RUNS; run++) {
        clock_t start = clock();
        FlowPyramid from = flow_pyramid_new(plane_copy(&greys[0]));
        FlowPyramid to = flow_pyramid_new(plane_copy(&greys[1]));
        Flow flow = flow_between(&from, &to);
        least = fmin(least, (double)(clock() - start) / CLOCKS_PER_SEC);
        error = mean_error(&flow, truth);
        flow_free(&flow);
        flow_pyramid_free(&from);
        flow_pyramid_free(&to);
    }
    printf("%.4f pixels %.2f ms\n", error, 1000 * least);
}

int main(int argc, char **argv)
{
    TextList paths = tool_start(&tool, argc, argv)->arguments;
    if (paths.count != 3)
        tool_usage_error("give three files");
    keep_freed_memory();
    Plane greys[2] = {0};
    MappedFile truth = {0};
    bool ok = read_grey(paths.items[0], &greys[0]) && read_grey(paths.items[1], &greys[1]) &&
              file_map(paths.items[2], &truth);
    for (int i = 0; ok && i < 2; i++)
        ok = truth.size == FLO_HEADER + sizeof(float[2]) * greys[i].width * greys[i].height ||
             fail("the files differ in size");
    if (ok)
        measure(greys, (const float *)(truth.bytes + FLO_HEADER));
    file_unmap(&truth);
    planes_free(greys, 2);
    return tool_finish(ok);
}
