/* Between a level's state and the rasters of the stream.
 *
 * A firmness F is stored as the confidence 16 log2(1 + 16 F), with the logarithm taken linearly
 * between powers of two. */
#pragma once

#include "mvs/engine/kernels/plane.h"

/* A place in the unpadded rasters, with the number of lanes that lie in the row. */
typedef struct {
    size_t at;
    int count;
} Spot;

KERNEL Spot spot_at(Grid grid, int x, int y)
{
    Spot spot = {(size_t)y * grid.width + x, grid.width - x};
    return spot;
}

KERNEL vfloat firmness_of(vint confidence)
{
    return (from_bits((confidence + (127 << 4)) << 19) - 1.0F) * (1.0F / 16);
}

KERNEL vint confidence_of(vfloat firmness)
{
    return (to_bits(clamp(1.0F + 16.0F * firmness, 1, 65535)) >> 19) - (127 << 4);
}

KERNEL vfloat read_component(const uint8_t *from, Spot spot)
{
    return to_float(signed_byte(load_bytes_spaced(from + 3 * spot.at, 3, spot.count), 0));
}

KERNEL Vector read_normal(const Maps *maps, Spot spot)
{
    Vector normal = {read_component(maps->normal, spot), read_component(maps->normal + 1, spot),
                     read_component(maps->normal + 2, spot)};
    return normal;
}

/* Depth maps from elsewhere may lack visibility and confidence. */
KERNEL vint read_visibility(const Maps *maps, Spot spot)
{
    vint bits = splat_int(maps->visibility ? 0 : -1);
    for (int c = 0; maps->visibility && c < maps->visibility_channels; c++)
        bits |= load_bytes_spaced(maps->visibility + spot.at * maps->visibility_channels + c,
                                  maps->visibility_channels, spot.count)
                << 8 * c;
    return bits;
}

KERNEL vint read_confidence(const Maps *maps, Spot spot)
{
    return maps->confidence ? load_bytes_spaced(maps->confidence + spot.at, 1, spot.count)
                            : splat_int(64);
}

typedef struct {
    vfloat x, y;
    Vector ray, normal;
    Plane plane;
    vint known;
} MapPixel;

KERNEL MapPixel read_pixel(const Problem *problem, const Maps *maps, int x, int y)
{
    Spot spot = spot_at(problem->grid, x, y);
    vfloat depth = load_spaced(maps->depth + spot.at, 1, spot.count);
    MapPixel p;
    p.x = to_float(x + lane_index());
    p.y = splat((float)y);
    p.ray = ray_through(problem, p.x, p.y);
    p.known = (depth > 0.0F) & (depth < INFINITY);
    p.plane = plane_with_normal(
        problem, choose(p.known, problem->depth_unit / depth, splat(problem->lowest)),
        read_normal(maps, spot), p.ray);
    p.normal = plane_normal(problem, p.plane, p.ray);
    return p;
}

KERNEL void start_from_maps(const MapArguments *a, int x, int y)
{
    const Problem *problem = &a->problem;
    ptrdiff_t at = grid_at(problem->grid, x, y);
    Spot spot = spot_at(problem->grid, x, y);
    MapPixel p = read_pixel(problem, &a->maps, x, y);
    vint bits = read_visibility(&a->maps, spot);
    plane_store(&a->surface, at, p.plane,
                where(p.known, firmness_of(read_confidence(&a->maps, spot))));
    for (int s = 0; s < problem->source_count; s++) {
        vint sees = (bits & (int)a->maps.source_bits[s]) != 0;
        store_share(problem->visibility + grid_layer(problem->grid, s) + at,
                    choose(sees, splat(0.9F), splat(0.1F)));
    }
}

KERNEL void write_component(uint8_t *to, vfloat value, Spot spot)
{
    store_bytes_spaced(to + 3 * spot.at, 3, to_int(clamp(value, -1, 1) * 127.0F + 128.5F) - 128,
                       spot.count);
}

KERNEL void write_normal(const Maps *maps, Spot spot, Vector normal)
{
    write_component(maps->normal, normal.x, spot);
    write_component(maps->normal + 1, normal.y, spot);
    write_component(maps->normal + 2, normal.z, spot);
}

KERNEL void write_maps(const MapArguments *a, int x, int y)
{
    const Problem *problem = &a->problem;
    const Maps *maps = &a->maps;
    ptrdiff_t at = grid_at(problem->grid, x, y);
    Spot spot = spot_at(problem->grid, x, y);
    Plane plane = plane_load(&a->surface, at);
    vint known = is_unmasked(load_int(problem->reference + at)) & is_allowed(problem, plane);
    Vector normal = plane_normal(problem, plane,
                                 ray_through(problem, to_float(x + lane_index()), splat((float)y)));
    store_first(maps->depth + spot.at, where(known, problem->depth_unit / plane.disparity),
                spot.count);
    write_normal(maps, spot, scaled(normal, where(known, splat(1))));
    store_bytes_spaced(maps->confidence + spot.at, 1,
                       confidence_of(where(known, firmness_load(&a->surface, at))), spot.count);
    vint bits = splat_int(0);
    for (int s = 0; s < problem->source_count; s++) {
        vint sees =
            known & (load_bytes(problem->visibility + grid_layer(problem->grid, s) + at) > 127);
        bits |= choose_int(sees, splat_int((int)maps->source_bits[s]), splat_int(0));
    }
    for (int c = 0; c < maps->visibility_channels; c++)
        store_bytes_spaced(maps->visibility + spot.at * maps->visibility_channels + c,
                           maps->visibility_channels, bits >> 8 * c, spot.count);
}

/* 0 where it is unknown. */
KERNEL vfloat inverse_depth_at(Grid grid, const float *depth, int x, int y)
{
    vint column = x + lane_index(), inside = in_grid(grid, x, y);
    vfloat z = gather(depth + (size_t)clamp_index(y, grid.height) * grid.width,
                      choose_int(inside, column, splat_int(0)));
    return where(inside & (z > 0.0F), 1.0F / z);
}

/* The gentler of the two one-sided slopes, so that a depth edge does not tilt its neighbours. */
KERNEL vfloat gentler_slope(Grid grid, const float *depth, int x, int y, int dx, int dy)
{
    vfloat here = inverse_depth_at(grid, depth, x, y);
    vfloat before = here - inverse_depth_at(grid, depth, x - dx, y - dy);
    vfloat after = inverse_depth_at(grid, depth, x + dx, y + dy) - here;
    vfloat slope = choose(absolute(before) < absolute(after), before, after);
    return where(absolute(slope) < 0.1F * here, slope / (here * (float)(dx + dy)));
}

/* For depth maps that come without normals. */
KERNEL void estimate_normals(const MapArguments *a, int x, int y)
{
    const Problem *problem = &a->problem;
    Plane plane = {splat(1), gentler_slope(problem->grid, a->maps.depth, x, y, 2, 0),
                   gentler_slope(problem->grid, a->maps.depth, x, y, 0, 2)};
    Vector ray = ray_through(problem, to_float(x + lane_index()), splat((float)y));
    write_normal(&a->maps, spot_at(problem->grid, x, y), plane_normal(problem, plane, ray));
}
