#include "support/probes.h"

#include "mvs/engine/kernels/views.h"
#include "mvs/engine/kernels/window.h"

static void read_pixels(const Problem *problem, const Surface *surface, const Source *source,
                        Step step, Readings readings, int x, int y)
{
    enum { SIZE = WIDE_WINDOW * WIDE_WINDOW };
    vfloat weight[SIZE], value[SIZE], gradient_x[SIZE], gradient_y[SIZE], samples[SIZE];
    WindowArrays arrays = {weight, value, gradient_x, gradient_y, samples};
    int side = problem->model.window.side == WIDE_WINDOW ? WIDE_WINDOW : NARROW_WINDOW;
    ptrdiff_t at = grid_at(problem->grid, x, y);
    vint active = in_grid(problem->grid, x, y);
    vfloat column = to_float(x + lane_index()), row = splat((float)y), weights[KERNEL_SOURCES];
    Plane plane = plane_load(surface, at);
    Window window = window_of(problem, x, y, side, step.spacing, arrays);
    Warp warp = warp_of(source, column, row, plane);
    store(readings.cost + at, match_window(&window, source, &warp, side, active, false).cost);
    store(readings.error + at,
          sighting_of(problem, source, column, row, plane, &warp, active).error);
    vuint random = random_state(1, x, y);
    weigh_views(problem, at, step.views, &random, weights);
    for (int s = 0; s < problem->source_count; s++)
        store(readings.weights + grid_layer(problem->grid, s) + at, weights[s]);
}

static void read_all(const Problem *problem, const Surface *surface, int source, Step step,
                     Readings readings)
{
    for (int y = 0; y < problem->grid.height; y++)
        for (int x = 0; x < problem->grid.width; x += LANES)
            read_pixels(problem, surface, &problem->sources[source], step, readings, x, y);
}

const Probes ISA_NAME(probes) = {read_all};
