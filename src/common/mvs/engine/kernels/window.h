/* Bilaterally weighted normalised cross-correlation of a reference window r and a source window s.
 *
 *   w_i  ~  exp(-(g_i - g)^2 / 2 sigma_g^2 - |x_i - x|^2 / 2 sigma_x^2),   sum of w_i = 1,
 *   rho  =  (cov_w(r, s) + e) / sqrt((var_w(r) + e) (var_w(s) + e)),       cost = 1 - rho.
 *
 * The noise e makes one plain window match another, whatever the plane.
 *
 * Moving the source window by t, measured in the reference's pixels, changes s by about grad r . t.
 * With g the part of grad r that correlates with neither 1 nor r, the cost then has the gradient
 * cov_w(g, s) / sqrt(var r var s) and the Hessian cov_w(g, g) / var r in t. They give a Newton step
 * in disparity for two more sums a window. */
#pragma once

#include "mvs/engine/kernels/warp.h"

/* Arrays of side x side values, which the kernel provides. */
typedef struct {
    vfloat *weight, *value, *gradient_x, *gradient_y;
    vfloat *samples; /* room for a source's window */
} WindowArrays;

/* Means and covariances under the weights, which are stored without being divided by their sum. */
typedef struct {
    WindowArrays arrays;
    float spacing, noise;
    vfloat normaliser, mean, variance;
    vfloat mean_x, mean_y;   /* of the gradient */
    vfloat along_x, along_y; /* its regression on r */
    vfloat xx, xy, yy;       /* the Hessian */
} Window;

KERNEL void window_load(const Problem *problem, int x, int y, int side, int spacing,
                        WindowArrays arrays)
{
    const WindowModel *model = &problem->model.window;
    float per_colour = 0.5F / (model->sigma_colour * model->sigma_colour);
    float per_space = 0.5F / (model->sigma_space * model->sigma_space);
    vint centre = load_int(problem->reference + grid_at(problem->grid, x, y));
    UNROLL_ROWS
    for (int row = 0; row < side; row++) {
        UNROLL
        for (int column = 0; column < side; column++) {
            int dx = (column - side / 2) * spacing, dy = (row - side / 2) * spacing;
            int i = row * side + column;
            ptrdiff_t at = grid_near(problem->grid, x + dx, y + dy);
            vint pixel = load_int(problem->reference + at),
                 gradient = load_pairs(problem->gradient + at);
            vfloat distance = square(colour_distance(pixel, centre)) * per_colour +
                              (float)(dx * dx + dy * dy) * per_space;
            arrays.weight[i] = where(in_grid(problem->grid, x + dx, y + dy), exp_minus(distance));
            arrays.value[i] = to_float(signed_byte(pixel, 3));
            arrays.gradient_x[i] = to_float(signed_byte(gradient, 0));
            arrays.gradient_y[i] = to_float(gradient >> 8);
        }
    }
}

KERNEL Window window_of(const Problem *problem, int x, int y, int side, int spacing,
                        WindowArrays arrays)
{
    vfloat zero = splat(0), sum = zero, r = zero, rr = zero, gx = zero, gy = zero;
    vfloat rx = zero, ry = zero, xx = zero, xy = zero, yy = zero;
    window_load(problem, x, y, side, spacing, arrays);
    UNROLL_ON_GPU
    for (int i = 0; i < side * side; i++) {
        vfloat w = arrays.weight[i], value = arrays.value[i];
        vfloat wx = w * arrays.gradient_x[i], wy = w * arrays.gradient_y[i];
        sum += w, r += w * value, rr += w * value * value;
        gx += wx, gy += wy, rx += wx * value, ry += wy * value;
        xx += wx * arrays.gradient_x[i], xy += wx * arrays.gradient_y[i],
            yy += wy * arrays.gradient_y[i];
    }
    Window w;
    vfloat n = w.normaliser = 1.0F / maximum(sum, splat(0.5F));
    w.arrays = arrays, w.spacing = (float)spacing, w.noise = problem->model.window.noise;
    w.mean = r * n, w.mean_x = gx * n, w.mean_y = gy * n;
    w.variance = maximum(rr * n - w.mean * w.mean, zero) + w.noise;
    vfloat inverse = 1.0F / w.variance;
    rx = rx * n - w.mean * w.mean_x, ry = ry * n - w.mean * w.mean_y;
    w.along_x = rx * inverse, w.along_y = ry * inverse;
    w.xx = (xx * n - w.mean_x * w.mean_x - rx * w.along_x) * inverse;
    w.xy = (xy * n - w.mean_x * w.mean_y - rx * w.along_y) * inverse;
    w.yy = (yy * n - w.mean_y * w.mean_y - ry * w.along_y) * inverse;
    return w;
}

typedef struct {
    vint valid;
    vfloat cost;             /* 2 where not valid */
    vfloat correlation;      /* rho without the noise in its numerator */
    vfloat slope, curvature; /* of the cost in disparity, if asked for */
} Match;

/* Gives the lanes in which the whole window can be sampled. */
KERNEL vint sample_source(const Window *w, const Source *source, const Warp *warp, int side,
                          vint active)
{
    float step = w->spacing, limit = (TEXTURE_REACH - 0.5F) * 2 / (float)(side - 1);
    SampleGrid grid = {warp->u,          warp->v,          warp->u_x * step,
                       warp->v_x * step, warp->u_y * step, warp->v_y * step};
    active &= warp->seen & (absolute(grid.u_across) + absolute(grid.u_down) < limit) &
              (absolute(grid.v_across) + absolute(grid.v_down) < limit);
    if (any(active))
        sample_window(&source->texture, &grid, side, active, w->arrays.samples);
    return active;
}

KERNEL void add_derivatives(Match *match, const Window *w, const Warp *warp, vfloat with_x,
                            vfloat with_y)
{
    Vector t = window_motion(warp);
    match->slope = where(match->valid, with_x * t.x + with_y * t.y);
    match->curvature =
        where(match->valid,
              maximum(w->xx * t.x * t.x + 2.0F * w->xy * t.x * t.y + w->yy * t.y * t.y, splat(0)));
}

KERNEL Match match_window(const Window *w, const Source *source, const Warp *warp, int side,
                          vint active, bool derivatives)
{
    vfloat zero = splat(0), s = zero, ss = zero, rs = zero, xs = zero, ys = zero;
    Match match = {sample_source(w, source, warp, side, active), splat(2), zero, zero, zero};
    if (!any(match.valid))
        return match;
    UNROLL_WHOLE
    for (int i = 0; i < side * side; i++) {
        vfloat weighted = w->arrays.weight[i] * w->arrays.samples[i];
        s += weighted, ss += weighted * w->arrays.samples[i], rs += weighted * w->arrays.value[i];
        if (derivatives)
            xs += weighted * w->arrays.gradient_x[i], ys += weighted * w->arrays.gradient_y[i];
    }
    float noise = w->noise;
    vfloat n = w->normaliser * SAMPLE_UNIT, mean = s * n, covariance = rs * n - mean * w->mean;
    vfloat scale =
        inverse_root(w->variance * (maximum(ss * n * SAMPLE_UNIT - mean * mean, zero) + noise));
    match.correlation = where(match.valid, covariance * scale);
    match.cost = choose(match.valid, 1.0F - (covariance + noise) * scale, match.cost);
    if (derivatives)
        add_derivatives(&match, w, warp,
                        (xs * n - mean * w->mean_x - covariance * w->along_x) * scale,
                        (ys * n - mean * w->mean_y - covariance * w->along_y) * scale);
    return match;
}
