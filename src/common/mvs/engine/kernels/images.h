/* From a photograph to what is matched, at each level of its pyramid.
 *
 * The colour, as the grey level g and two chroma differences, steers bilateral weights. The detail
 * is what is correlated:
 *
 *   detail = 127 h / sqrt(h^2 + knee^2),   h = g - (an edge-aware mean of g over 9 x 9 pixels).
 *
 * This drops shading and vignetting, keeps a wall's faint texture within 8 bits, and stops a strong
 * edge from ruling every window that touches it. */
#pragma once

#include "lanes/sampling.h"
#include "mvs/engine/kernels/grid.h"

KERNEL vfloat load_channel(const PictureArguments *a, int x, int y, int channel)
{
    size_t stride = (size_t)a->channels * a->sample_bytes;
    const uint8_t *first =
        a->image + ((size_t)y * a->grid.width + x) * stride + (size_t)channel * a->sample_bytes;
    vint value = load_bytes_spaced(first, stride, a->grid.width - x);
    if (a->sample_bytes > 1)
        value |= load_bytes_spaced(first + 1, stride, a->grid.width - x) << 8;
    return to_float(value);
}

typedef struct {
    vfloat grey, blue, red;
} Colour;

KERNEL Colour load_colour(const PictureArguments *a, int x, int y)
{
    vfloat red = load_channel(a, x, y, 0), blue = red, grey = red;
    if (a->channels == 3) {
        blue = load_channel(a, x, y, 2);
        grey = 0.299F * red + 0.587F * load_channel(a, x, y, 1) + 0.114F * blue;
    }
    Colour colour = {(grey - a->black) * a->gain, (blue - grey) * a->chroma_gain + 128.0F,
                     (red - grey) * a->chroma_gain + 128.0F};
    return colour;
}

KERNEL void convert_to_grey(const PictureArguments *a, int x, int y)
{
    store((float *)a->to + grid_at(a->grid, x, y), load_colour(a, x, y).grey);
}

KERNEL vint pack_colour(Colour colour, vint unmasked)
{
    return choose_int(unmasked, to_int(clamp(colour.grey, 1, 255) + 0.5F), splat_int(0)) |
           to_int(clamp(colour.blue, 0, 255) + 0.5F) << 8 |
           to_int(clamp(colour.red, 0, 255) + 0.5F) << 16;
}

KERNEL void convert_to_colour(const PictureArguments *a, int x, int y)
{
    vint mask =
        a->mask ? load_bytes_spaced(a->mask + (size_t)y * a->grid.width + x, 1, a->grid.width - x)
                : splat_int(1);
    store_int((int32_t *)a->to + grid_at(a->grid, x, y),
              pack_colour(load_colour(a, x, y), mask != 0));
}

/* The mean of the unmasked ones of four pixels. */
KERNEL void halve_colour(const CopyArguments *a, int x, int y)
{
    Colour sum = {splat(0), splat(0), splat(0)};
    vfloat count = splat(0);
    UNROLL
    for (int i = 0; i < 4; i++) {
        const float *row =
            (const float *)a->from + grid_near(a->from_grid, 2 * x + i % 2, 2 * y + i / 2);
        vint pixel = to_bits(load_spaced(row, 2, LANES));
        vfloat weight = where(
            is_unmasked(pixel) & (2 * (x + lane_index()) + i % 2 < a->from_grid.width), splat(1));
        sum.grey += weight * to_float(pixel & 255);
        sum.blue += weight * to_float(pixel >> 8 & 255);
        sum.red += weight * to_float(pixel >> 16 & 255);
        count += weight;
    }
    vfloat share = 1.0F / maximum(count, splat(1));
    Colour mean = {sum.grey * share, sum.blue * share, sum.red * share};
    store_int((int32_t *)a->to + grid_at(a->to_grid, x, y), pack_colour(mean, count > 0.0F));
}

/* The kernel 1 3 3 1 on both axes. */
KERNEL void halve_grey(const CopyArguments *a, int x, int y)
{
    vfloat sum = splat(0), weights = splat(1e-9F);
    for (int dy = -1; dy <= 2; dy++) {
        UNROLL
        for (int dx = -1; dx <= 2; dx++) {
            vint column = 2 * (x + lane_index()) + dx;
            vint inside = (column >= 0) & (column < a->from_grid.width);
            float weight = (dx == 0 || dx == 1 ? 3.0F : 1.0F) * (dy == 0 || dy == 1 ? 3.0F : 1.0F);
            const float *row =
                (const float *)a->from + grid_near(a->from_grid, 2 * x + dx, 2 * y + dy);
            sum += where(inside, weight * load_spaced(row, 2, LANES));
            weights += where(inside, splat(weight));
        }
    }
    store((float *)a->to + grid_at(a->to_grid, x, y), sum / weights);
}

KERNEL vfloat local_mean(const DetailArguments *a, int x, int y, vfloat centre)
{
    vfloat sum = splat(0), weights = splat(1e-9F);
    const int step = 2;
    for (int dy = -2 * step; dy <= 2 * step; dy += step) {
        UNROLL
        for (int column = -2; column <= 2; column++) {
            int dx = column * step;
            vint inside = in_grid(a->grid, x + dx, y + dy);
            vfloat grey = where(inside, load(a->grey + grid_near(a->grid, x + dx, y + dy)));
            vfloat weight = where(inside, bell(grey - centre, a->model.sigma_mean));
            sum += weight * grey;
            weights += weight;
        }
    }
    return sum / weights;
}

KERNEL void extract_detail(const DetailArguments *a, int x, int y)
{
    ptrdiff_t at = grid_at(a->grid, x, y);
    float knee = a->model.knee;
    vfloat grey = load(a->grey + at), detail = grey - 128.0F;
    if (knee > 0) {
        vfloat high = grey - local_mean(a, x, y, grey);
        detail = 127.0F * high * inverse_root(high * high + knee * knee);
    }
    store_bytes(a->detail + at, to_int(clamp(detail, -127, 127) + 128.5F) - 128);
}

KERNEL void pack_reference(const ReferenceArguments *a, int x, int y)
{
    const Texture *t = &a->texture;
    ptrdiff_t at = grid_at(a->grid, x, y);
    vint gradient_x = (sample_pixels(t, x + 1, y) - sample_pixels(t, x - 1, y)) / 2;
    vint gradient_y = (sample_pixels(t, x, y + 1) - sample_pixels(t, x, y - 1)) / 2;
    vuint detail = (vuint)sample_pixels(t, x, y) << 24;
    store_int(a->reference + at, (load_int(a->reference + at) & 0xffffff) | (vint)detail);
    store_pairs(a->gradient + at, (gradient_x & 255) | (gradient_y & 255) << 8);
}
