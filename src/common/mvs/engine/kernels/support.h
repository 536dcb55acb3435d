/* The filter. A source supports a pixel if it sees it (photometric support) and if (geometric
 * support)
 *
 *   alpha >= alpha_min,   min(beta, 1 / beta) >= beta_min,   kappa < 90 degrees,   psi < psi_max.
 *
 * It denies the pixel if its own depth lies well beyond the point. A pixel needs a number of
 * supporters, or all the sources that could be if there are fewer, and enough merit:
 *
 *   merit = s / (s + 1) - w_d d / (d + 1) + w_c c / (c + 16) + w_f cos(normal, ray),
 *
 * for s supporters, each counted by how well it agrees, d deniers and the confidence c. To its own
 * merit it adds a share of that of the neighbours on its plane, which drops specks and fringes.
 *
 * Two views of a plain sky agree here and there by chance, but on a plain wall they agree all over.
 * So a plain pixel with few supporters also needs company: enough of them, on average, over a wide
 * square. */
#pragma once

#include "mvs/engine/kernels/foresight.h"
#include "mvs/engine/kernels/maps.h"
#include "mvs/engine/kernels/priors.h"

enum { MERIT_STRIDE = 3, PLAIN_STRIDE = 2, COMPANY_STRIDE = 12, FEW_SUPPORTERS = 2 };

typedef struct {
    vfloat able, support, agreement, denial;
} Votes;

KERNEL void add_vote(const Problem *problem, const Source *source, const MapPixel *p, vint sees,
                     Votes *votes)
{
    const SupportModel *model = &problem->model.support;
    Warp warp = warp_of(source, p->x, p->y, p->plane);
    Angles angles = angles_of(source, p->ray, p->plane.disparity, p->normal);
    vint able = warp.seen & (angles.sine_alpha >= model->min_angle) &
                (area_ratio(&warp) >= model->min_area) & (angles.cosine_kappa > 0.0F);
    vfloat agreement = where(able, choose(sees, splat(1), splat(model->unseen_vote)));
    if (source->depth.codes) {
        foresee_depth(problem, source, &warp, 1);
        Sighting sighting = sighting_of(problem, source, p->x, p->y, p->plane, &warp, p->known);
        vfloat error =
            maximum(sighting.error * (1 / model->max_trip),
                    absolute(sighting.offset) / (model->max_depth_gap * p->plane.disparity));
        agreement = where(error < 1.0F, agreement * (1.0F - 0.66F * error));
        votes->denial +=
            where(sighting.known & (error > 3.0F) & (sighting.offset < 0.0F), splat(1));
    }
    votes->able += where(able, splat(1));
    votes->support += where(agreement > 0.0F, splat(1));
    votes->agreement += agreement;
}

KERNEL void count_support(const FilterArguments *a, int x, int y)
{
    const Problem *problem = &a->problem;
    const SupportModel *model = &problem->model.support;
    Spot spot = spot_at(problem->grid, x, y);
    MapPixel p = read_pixel(problem, &a->maps, x, y);
    vint bits = read_visibility(&a->maps, spot);
    Votes votes = {splat(0), splat(0), splat(0), splat(0)};
    for (int s = 0; any(p.known) && s < problem->source_count; s++)
        add_vote(problem, &problem->sources[s], &p, (bits & (int)a->maps.source_bits[s]) != 0,
                 &votes);
    vfloat confidence = to_float(read_confidence(&a->maps, spot));
    vfloat merit = votes.agreement / (votes.agreement + 1.0F) -
                   model->denial_weight * votes.denial / (votes.denial + 1.0F) +
                   model->confidence_weight * confidence / (confidence + 16.0F) -
                   model->facing_weight * dot(p.normal, unit(p.ray));
    vint enough = p.known & (votes.support >= clamp(votes.able, 1, (float)model->needed));
    ptrdiff_t at = grid_at(problem->grid, x, y);
    store(a->disparities + at, p.plane.disparity);
    store_pairs(a->merits + at, (vint)upper_half(where(p.known, merit)));
    store_bytes(a->supporters + at, to_int(where(enough, votes.support)));
}

KERNEL vfloat merit_at(const FilterArguments *a, ptrdiff_t at)
{
    return from_upper_half(load_pairs(a->merits + at));
}

KERNEL vfloat neighbours_merit(const FilterArguments *a, int x, int y)
{
    const SupportModel *model = &a->problem.model.support;
    Grid grid = a->problem.grid;
    Plane plane = read_pixel(&a->problem, &a->maps, x, y).plane;
    vfloat sum = splat(0), count = splat(1e-9F);

    for (int dy = -2 * MERIT_STRIDE; dy <= 2 * MERIT_STRIDE; dy += MERIT_STRIDE) {
        UNROLL
        for (int column = -2; column <= 2; column++) {
            int dx = column * MERIT_STRIDE;
            ptrdiff_t at = grid_near(grid, x + dx, y + dy);
            vint inside = in_grid(grid, x + dx, y + dy);
            vfloat gap = load(a->disparities + at) -
                         plane_moved(plane, splat((float)dx), splat((float)dy)).disparity;
            sum += where(inside, bell(gap, 0.5F) * (merit_at(a, at) + model->neighbour_bonus));
            count += where(inside, splat(1));
        }
    }
    return sum / count;
}

/* Whether the grey level hardly varies around the pixel. */
KERNEL vint is_plain(const Problem *problem, int x, int y)
{
    vfloat sum = splat(0), squares = splat(0), count = splat(0);
    for (int i = 0; i < 25; i++) {
        int column = x + (i % 5 - 2) * PLAIN_STRIDE, row = y + (i / 5 - 2) * PLAIN_STRIDE;
        vint colour = load_int(problem->reference + grid_near(problem->grid, column, row));
        vint counts = in_grid(problem->grid, column, row) & is_unmasked(colour);
        vfloat grey = where(counts, to_float(colour & 255));
        sum += grey, squares += grey * grey, count += where(counts, splat(1));
    }
    return squares * count - sum * sum < square(problem->model.support.plain_deviation * count);
}

KERNEL vint lacks_company(const FilterArguments *a, int x, int y)
{
    Grid grid = a->problem.grid;
    vfloat sum = splat(0), count = splat(0);
    for (int i = 0; i < 25; i++) {
        int column = x + (i % 5 - 2) * COMPANY_STRIDE, row = y + (i / 5 - 2) * COMPANY_STRIDE;
        ptrdiff_t at = grid_near(grid, column, row);
        vint counts = in_grid(grid, column, row) & is_unmasked(load_int(a->problem.reference + at));
        sum += where(counts, to_float(load_bytes(a->supporters + at)));
        count += where(counts, splat(1));
    }
    return sum < a->problem.model.support.min_company * count;
}

KERNEL void clear_unsupported(const FilterArguments *a, int x, int y)
{
    const SupportModel *model = &a->problem.model.support;
    const Maps *maps = &a->maps;
    Spot spot = spot_at(a->problem.grid, x, y);
    vint support = load_bytes(a->supporters + grid_at(a->problem.grid, x, y));
    vfloat merit = merit_at(a, grid_at(a->problem.grid, x, y));
    if (any(support > 0))
        merit += model->neighbour_weight * neighbours_merit(a, x, y);
    vint kept = (support > 0) & (merit > model->min_merit * (1 + model->neighbour_weight));
    vint doubtful = kept & (support <= (int)FEW_SUPPORTERS);
    if (any(doubtful))
        doubtful &= lacks_company(a, x, y);
    if (any(doubtful))
        kept &= invert(doubtful & is_plain(&a->problem, x, y));
    store_first(maps->depth + spot.at,
                where(kept, load_spaced(maps->depth + spot.at, 1, spot.count)), spot.count);
    write_normal(maps, spot, scaled(read_normal(maps, spot), where(kept, splat(1.0F / 127))));
    store_bytes_spaced(maps->support + spot.at, 1, choose_int(kept, support, splat_int(0)),
                       spot.count);
}
