/* Robust local plane fits, which carry firm depths into plain areas and take the noise out of the
 * rest.
 *
 * Each pixel corrects its plane by the weighted least-squares fit to 5 x 5 neighbours at a stride:
 *
 *   minimise  sum of w_n (e_n - t - a dx_n - b dy_n)^2,   w_n = F_n * bell(grey) * robust(e_n),
 *
 * where e_n is the neighbour's distance in disparity from the pixel's plane and F_n its firmness.
 * A surface is planar only so far, so the fit's own firmness is capped, the lower the wider the
 * stride; the correction is then weighed against the pixel's firmness. */
#pragma once

#include "mvs/engine/kernels/plane.h"

/* The normal equations, with offsets counted in strides. */
typedef struct {
    vfloat w, x, y, xx, xy, yy, e, ex, ey;
} Fit;

KERNEL Fit gather_fit(const SmoothArguments *a, int x, int y, Plane plane, vfloat tolerance)
{
    vfloat zero = splat(0);
    vint centre = load_int(a->reference + grid_at(a->grid, x, y));
    vfloat sharpness = 1.0F / tolerance;
    Fit fit = {zero, zero, zero, zero, zero, zero, zero, zero, zero};
    for (int row = -2; row <= 2; row++) {
        vfloat w = zero, wx = zero, wxx = zero, we = zero, wex = zero;
        UNROLL
        for (int column = -2; column <= 2; column++) {
            int dx = column * a->stride, dy = row * a->stride;
            ptrdiff_t at = grid_near(a->grid, x + dx, y + dy);
            vint inside = in_grid(a->grid, x + dx, y + dy);
            vfloat error =
                where(inside, load(a->from.disparity + at) -
                                  plane_moved(plane, splat((float)dx), splat((float)dy)).disparity);
            vfloat weight =
                where(inside, load(a->from.firmness + at)) * bell(error * sharpness, 1) *
                (bell(colour_distance(load_int(a->reference + at), centre), a->model.t[14]) +
                 a->model.t[15]);
            w += weight, wx += weight * (float)column, wxx += weight * (float)(column * column);
            we += weight * error, wex += weight * error * (float)column;
        }
        fit.w += w, fit.x += wx, fit.xx += wxx, fit.e += we, fit.ex += wex;
        fit.y += w * (float)row, fit.xy += wx * (float)row, fit.yy += w * (float)(row * row),
            fit.ey += we * (float)row;
    }
    return fit;
}

/* The correction to the plane, with slopes for each stride. Damping keeps an unknown slope as it
 * is. */
KERNEL Plane solve_fit(Fit fit, float damping, bool slanted)
{
    vfloat n = 1.0F / (fit.w + 1e-6F), x = fit.x * n, y = fit.y * n, e = fit.e * n;
    vfloat xx = fit.xx * n - x * x + damping, yy = fit.yy * n - y * y + damping,
           xy = fit.xy * n - x * y;
    vfloat ex = fit.ex * n - e * x, ey = fit.ey * n - e * y;
    vfloat scale = slanted ? 1.0F / (xx * yy - xy * xy) : splat(0);
    Plane change = {e, (yy * ex - xy * ey) * scale, (xx * ey - xy * ex) * scale};
    return plane_moved(change, -x, -y);
}

KERNEL void smooth_surface(const SmoothArguments *a, int x, int y)
{
    const Model *model = &a->model;
    ptrdiff_t at = grid_at(a->grid, x, y);
    Plane plane = plane_load(&a->from, at);
    vfloat firmness = load(a->from.firmness + at);
    float stride = (float)a->stride;
    Fit fit = gather_fit(a, x, y, plane,
                         model->t[16] + model->t[17] * inverse_root(firmness + model->t[18]));
    Plane change = solve_fit(fit, model->t[19], model->slanted);
    vfloat fitted = fit.w * model->t[20];
    fitted = fitted / (1.0F + fitted * (model->t[21] * stride * stride));
    vfloat share = fitted / (fitted + firmness + 1e-6F);
    vfloat slope_share =
        fitted /
        (fitted + firmness * (model->t[22] / (stride * stride)) * (stride > 2 ? 8.0F : 1.0F) +
         1e-6F);
    plane.disparity = maximum(plane.disparity + share * change.disparity, 0.5F * plane.disparity);
    plane.slope_x += slope_share * change.slope_x * (1 / stride);
    plane.slope_y += slope_share * change.slope_y * (1 / stride);
    plane_store(&a->to, at, plane,
                firmness + share * model->t[23] * (fit.w * (1.0F / 25) - firmness));
}
