/* Robust local plane fits, which carry firm depths into plain areas and take the noise out of the
 * rest.
 *
 * Each pixel corrects its plane by the weighted least-squares fit to 5 x 5 neighbours at a stride:
 *
 *   minimise  sum of w_n (e_n - t - a dx_n - b dy_n)^2,
 *   w_n = F_n likeness(colour) bell(e_n / tolerance),
 *
 * where e_n is the neighbour's distance in disparity from the pixel's plane and F_n its firmness.
 * The tolerance grows as the pixel's own firmness falls.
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
            vfloat distance = colour_distance(load_int(a->reference + at), centre);
            vfloat likeness =
                bell(distance, a->model.smooth.sigma_likeness) + a->model.smooth.least_likeness;
            vfloat weight =
                where(inside, firmness_load(&a->from, at)) * likeness * bell(error * sharpness, 1);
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
KERNEL Plane solve_fit(Fit fit, bool slanted)
{
    const float damping = 0.06F;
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
    const SmoothModel *model = &a->model.smooth;
    ptrdiff_t at = grid_at(a->grid, x, y);
    float stride = (float)a->stride;
    Plane plane = plane_load(&a->from, at);
    vint unmasked = is_unmasked(load_int(a->reference + at));
    if (!any(unmasked)) {
        plane_store(&a->to, at, plane, splat(0));
        return;
    }
    vfloat firmness = firmness_load(&a->from, at);
    vfloat tolerance = model->tolerance + model->tolerance_loose * inverse_root(firmness + 0.12F);
    Fit fit = gather_fit(a, x, y, plane, tolerance);
    Plane change = solve_fit(fit, a->model.slanted);
    vfloat fitted = fit.w * model->trust;
    fitted /= 1.0F + fitted * (model->curvature * stride * stride);
    vfloat share = fitted / (fitted + firmness + 1e-6F);
    vfloat slope_share =
        fitted / (fitted + firmness * model->slope_stiffness + 1e-6F) * (1 / stride);
    plane.disparity = maximum(plane.disparity + share * change.disparity, 0.5F * plane.disparity);
    plane.slope_x += slope_share * change.slope_x;
    plane.slope_y += slope_share * change.slope_y;
    firmness += share * model->diffusion * (fit.w * (1.0F / 25) - firmness);
    plane_store(&a->to, at, plane, where(unmasked, firmness));
}
