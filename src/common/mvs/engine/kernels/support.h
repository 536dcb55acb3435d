/* The filter. A source supports a pixel if it sees it (photometric support) and if (geometric
 * support)
 *
 *   alpha >= alpha_min,   min(beta, 1 / beta) >= beta_min,   kappa < 90 degrees,   psi < psi_max.
 *
 * A pixel needs a number of supporters, or all the sources if there are fewer. */
#pragma once

#include "mvs/engine/kernels/maps.h"

KERNEL void count_support(const MapArguments *a, int x, int y)
{
    const Problem *problem = &a->problem;
    const Model *model = &problem->model;
    Spot spot = spot_at(problem->grid, x, y);
    MapPixel p = read_pixel(problem, &a->maps, x, y);
    vint bits = read_visibility(&a->maps, spot);
    vfloat support = splat(0), framed = splat(0), denial = splat(0),
           firmness = read_firmness(&a->maps, spot);
    for (int s = 0; s < problem->source_count; s++) {
        const Source *source = &problem->sources[s];
        Warp warp = warp_of(source, p.x, p.y, p.plane);
        Angles angles = angles_of(source, p.ray, p.plane.disparity, p.normal);
        vint able = warp.seen & (angles.sine_alpha >= model->support_angle) & (area_ratio(&warp) >= model->support_area) & (angles.cosine_kappa > 0.0F);
        vint supports = able & (((bits & (int)a->maps.source_bits[s]) != 0) | splat_int(model->t[34] > 0 ? -1 : 0));
        if (source->depth) {
            Sighting sighting = sighting_of(problem, source, p.x, p.y, p.plane, &warp, p.known);
            supports &= (sighting.error < model->support_error) & (absolute(sighting.offset) < model->t[30] * p.plane.disparity);
            denial += where(sighting.known & (sighting.error > 2.0F) & (sighting.offset < 0.0F), splat(1));
        }
        support += where(supports, splat(1));
        framed += where(able, splat(1));
    }
    vfloat needed = clamp(framed, 1, (float)model->support_needed);
    needed = choose(firmness > model->t[28], splat(1), needed);
    vint kept = p.known & (support - model->t[29] * denial >= needed) & (firmness >= model->t[27]);
    store_first(a->maps.depth + spot.at,
                where(kept, load_spaced(a->maps.depth + spot.at, 1, spot.count)), spot.count);
    write_normal(&a->maps, spot,
                 scaled(read_normal(&a->maps, spot), where(kept, splat(1.0F / 127))));
    store_bytes_spaced(a->maps.support + spot.at, 1, to_int(where(kept, support)), spot.count);
}
