#include "image/filters.h"

#include "base/linear.h"
#include "base/memory.h"
#include "lanes/lanes.h"

/* Channels from 0 to 255. The lanes past the end of the row are 0. */
KERNEL void load_rgb(const Raster *rgbx, int x, int y, vfloat rgb[3])
{
    const uint8_t *from = rgbx->u8 + 4 * ((size_t)y * rgbx->width + x);
    vint packed = splat_int(0);
    if (x + LANES <= rgbx->width)
        memcpy(&packed, from, sizeof packed);
    else
        memcpy(&packed, from, 4 * (size_t)(rgbx->width - x));
    UNROLL
    for (int c = 0; c < 3; c++)
        rgb[c] = to_float(packed >> 8 * c & 255);
}

/* sRGB's transfer curve, as a cubic that is within 0.002 of it. */
KERNEL vfloat linear_light(vfloat code)
{
    vfloat v = code * (1.0F / 255);
    return v * (0.012523F + v * (0.682171F + v * 0.305306F));
}

/* CIE's f(t). The cube root starts from t^(5/16) and takes one step of Halley's method. */
KERNEL vfloat lab_curve(vfloat t)
{
    vfloat safe = maximum(t, splat(0.008F)), fourth = root(root(safe));
    vfloat guess = fourth * root(root(fourth)), cube = guess * guess * guess;
    vfloat cube_root = guess * (cube + 2.0F * safe) / (2.0F * cube + safe);
    return choose(t > 0.008856F, cube_root, 7.787F * t + 16.0F / 116);
}

static void to_lab(const Raster *rgbx, Plane lab[3])
{
    for (int c = 0; c < 3; c++)
        lab[c] = plane_new(rgbx->width, rgbx->height);
    for (int y = 0; y < rgbx->height; y++) {
        for (int x = 0; x < rgbx->width; x += LANES) {
            vfloat rgb[3];
            load_rgb(rgbx, x, y, rgb);
            vfloat r = linear_light(rgb[0]), g = linear_light(rgb[1]), b = linear_light(rgb[2]);
            vfloat fx = lab_curve(0.43395F * r + 0.37622F * g + 0.18983F * b);
            vfloat fy = lab_curve(0.21267F * r + 0.71516F * g + 0.07217F * b);
            vfloat fz = lab_curve(0.01776F * r + 0.10948F * g + 0.87276F * b);
            store(plane_row(&lab[0], y) + x, 116.0F * fy - 16.0F);
            store(plane_row(&lab[1], y) + x, 500.0F * (fx - fy));
            store(plane_row(&lab[2], y) + x, 200.0F * (fy - fz));
        }
    }
    for (int c = 0; c < 3; c++)
        plane_extend(&lab[c], PLANE_MARGIN);
}

static Plane extended(Plane plane)
{
    plane_extend(&plane, PLANE_MARGIN);
    return plane;
}

static Plane to_grey(const Raster *rgbx)
{
    Plane grey = plane_new(rgbx->width, rgbx->height);
    for (int y = 0; y < grey.height; y++) {
        for (int x = 0; x < grey.width; x += LANES) {
            vfloat rgb[3];
            load_rgb(rgbx, x, y, rgb);
            store(plane_row(&grey, y) + x, 0.299F * rgb[0] + 0.587F * rgb[1] + 0.114F * rgb[2]);
        }
    }
    return extended(grey);
}

KERNEL vfloat binomial(const float *at, ptrdiff_t step)
{
    return load(at - step) + 2.0F * load(at) + load(at + step);
}

static Plane blur(const Plane *plane, int step)
{
    Plane out = plane_new(plane->width, plane->height);
    ptrdiff_t down = step * plane->stride;
    for (int y = 0; y < out.height; y++) {
        for (int x = 0; x < out.width; x += LANES) {
            const float *at = plane_row(plane, y) + x;
            vfloat sum =
                binomial(at - down, step) + 2.0F * binomial(at, step) + binomial(at + down, step);
            store(plane_row(&out, y) + x, sum * (1.0F / 16));
        }
    }
    return extended(out);
}

static Plane halve(const Plane *plane)
{
    Plane out = plane_new((plane->width + 1) / 2, (plane->height + 1) / 2);
    for (int y = 0; y < out.height; y++) {
        const float *upper = plane_row(plane, 2 * y), *lower = upper + plane->stride;
        float *to = plane_row(&out, y);
#pragma omp simd
        for (ptrdiff_t x = 0; x < out.width; x++)
            to[x] = 0.25F * (upper[2 * x] + upper[2 * x + 1] + lower[2 * x] + lower[2 * x + 1]);
    }
    return extended(out);
}

static Plane enlarge(const Plane *plane, int width, int height, float gain)
{
    Plane out = plane_new(width, height);
    for (int y = 0; y < height; y++) {
        const float *near = plane_row(plane, y / 2), *far = plane_row(plane, y / 2 + y % 2 * 2 - 1);
        float *to = plane_row(&out, y);
#pragma omp simd
        for (ptrdiff_t x = 0; x < plane->width; x++) {
            float centre = 9 * near[x] + 3 * far[x];
            to[2 * x] = (centre + 3 * near[x - 1] + far[x - 1]) * (gain / 16);
            to[2 * x + 1] = (centre + 3 * near[x + 1] + far[x + 1]) * (gain / 16);
        }
    }
    return extended(out);
}

KERNEL vfloat squared_distance(const Plane colour[3], ptrdiff_t a, ptrdiff_t b)
{
    vfloat sum = splat(0);
    UNROLL
    for (int c = 0; c < 3; c++)
        sum += square(load(colour[c].origin + a) - load(colour[c].origin + b));
    return sum;
}

KERNEL void bilateral_at(const Plane in[3], ptrdiff_t at, ptrdiff_t step, float scale,
                         const Plane out[3])
{
    static const int taps[] = {-2, -1, 1, 2};
    vfloat total = splat(1), sum[3];
    UNROLL
    for (int c = 0; c < 3; c++)
        sum[c] = load(in[c].origin + at);
    UNROLL
    for (int i = 0; i < COUNT_OF(taps); i++) {
        ptrdiff_t other = at + taps[i] * step;
        float spatial = 0.2F * (float)(taps[i] * taps[i]);
        vfloat weight = exp_minus(squared_distance(in, at, other) * scale + spatial);
        total += weight;
        UNROLL
        for (int c = 0; c < 3; c++)
            sum[c] += weight * load(in[c].origin + other);
    }
    vfloat share = 1.0F / total;
    UNROLL
    for (int c = 0; c < 3; c++)
        store(out[c].origin + at, sum[c] * share);
}

static void bilateral_along(const Plane in[3], ptrdiff_t step, float sigma, Plane out[3])
{
    for (int c = 0; c < 3; c++)
        out[c] = plane_new(in->width, in->height);
    for (int y = 0; y < in->height; y++)
        for (int x = 0; x < in->width; x += LANES)
            bilateral_at(in, y * in->stride + x, step, 0.5F / (sigma * sigma), out);
    for (int c = 0; c < 3; c++)
        plane_extend(&out[c], PLANE_MARGIN);
}

static void bilateral(const Plane in[3], float sigma, Plane out[3])
{
    Plane across[3];
    bilateral_along(in, 1, sigma, across);
    bilateral_along(across, in->stride, sigma, out);
    planes_free(across, 3);
}

static void add_contrast(const Plane colour[3], int dx, int dy, float gain, const Plane *sum)
{
    ptrdiff_t reach = dy * sum->stride + dx;
    for (int y = 0; y < sum->height; y++) {
        for (int x = 0; x < sum->width; x += LANES) {
            ptrdiff_t at = y * sum->stride + x;
            vfloat contrast = root(squared_distance(colour, at - reach, at + reach));
            store(sum->origin + at, load(sum->origin + at) + gain * contrast);
        }
    }
}

const Filters ISA_NAME(filter_kernels) = {to_lab,  to_grey,   blur,        halve,
                                          enlarge, bilateral, add_contrast};
