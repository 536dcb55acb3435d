/* Each unclaimed pixel of a neighbour is projected into the seeds' view, where it meets one seed.
 * They agree if its point p lies near the seed's plane (normal n, point q) and their normals are
 * alike:
 *
 *   r = (n . p) / (n . q) - 1,   |r| < tolerance,   |r| f sin(alpha) < the largest parallax,
 *
 * where alpha is the angle between the two rays and f the neighbour's focal length. The nearer the
 * seed's centre it falls, the higher its rank. A pixel that is much the smaller on the surface
 * supersedes the seed instead.
 *
 * Lengths are in units of the pixel's depth, so that floats serve at any scale. */
#include "mvs/fuse/offers.h"

#include "mvs/engine/kernels/plane.h"

/* A neighbour's pixels in the seeds' frame, and the seeds that they meet. */
typedef struct {
    Vector sight; /* from the neighbour's centre to the point */
    Vector point, normal;
    vint seed, meets;
    vfloat off_x, off_y; /* from the seed's centre, in pixels */
    vfloat seed_depth;
} Visitors;

KERNEL vfloat row_times(Vec3 row, Vector v)
{
    return (float)row.x * v.x + (float)row.y * v.y + (float)row.z * v.z;
}

KERNEL Vector rotated(const Mat3 *m, Vector v)
{
    return (Vector){row_times(m->row[0], v), row_times(m->row[1], v), row_times(m->row[2], v)};
}

KERNEL Vector normals_at(const Sheet *sheet, vint pixel)
{
    vint bytes = gather_bytes(sheet->normal.raster.data, 3 * pixel);
    return scaled((Vector){to_float(signed_byte(bytes, 0)), to_float(signed_byte(bytes, 1)),
                           to_float(signed_byte(bytes, 2))},
                  splat(1.0F / 127));
}

KERNEL Visitors visitors_at(const Meeting *m, int x, int y, vfloat depth)
{
    const Pinhole *own = &m->neighbour->view->camera, *camera = &m->seeds->view->camera;
    Vector ray = {(to_float(x + lane_index()) + (float)(0.5 - own->cx)) * (float)(1 / own->fx),
                  splat((float)((y + 0.5 - own->cy) / own->fy)), splat(1)};
    vfloat unit_length = 1.0F / depth;
    Visitors v = {.sight = rotated(&m->pose.rotation, ray)};
    v.point = (Vector){v.sight.x + (float)m->pose.translation.x * unit_length,
                       v.sight.y + (float)m->pose.translation.y * unit_length,
                       v.sight.z + (float)m->pose.translation.z * unit_length};
    vfloat scale = 1.0F / v.point.z;
    vfloat column = v.point.x * scale * (float)camera->fx + (float)camera->cx;
    vfloat row = v.point.y * scale * (float)camera->fy + (float)camera->cy;
    v.meets = (depth > 0.0F) & (depth < INFINITY) & (v.point.z > 0.0F) & (column >= 0.0F) &
              (row >= 0.0F) & (column < (float)camera->width) & (row < (float)camera->height);
    if (!any(v.meets))
        return v;
    vint whole_x = to_int(where(v.meets, column)), whole_y = to_int(where(v.meets, row));
    v.seed = whole_y * camera->width + whole_x;
    v.off_x = column - to_float(whole_x) - 0.5F, v.off_y = row - to_float(whole_y) - 0.5F;
    v.seed_depth = gather(m->seed_depths, v.seed) * unit_length;
    v.meets &=
        absolute(v.point.z - v.seed_depth) < (float)(4 * m->rules.depth_tolerance) * v.seed_depth;
    return v;
}

/* r */
KERNEL vfloat relative_offset(const Pinhole *camera, const Visitors *v, Vector normal)
{
    vfloat along_ray = dot(normal, v->point) / v->point.z -
                       normal.x * v->off_x * (float)(1 / camera->fx) -
                       normal.y * v->off_y * (float)(1 / camera->fy);
    return dot(normal, v->point) / (along_ray * v->seed_depth) - 1.0F;
}

KERNEL vfloat sine_squared(Vector a, Vector b)
{
    return cross_squared(a, b) / (dot(a, a) * dot(b, b));
}

/* 0 where the two disagree. */
KERNEL vint rank_of(const Meeting *m, const Visitors *v, Vector normal, vfloat r)
{
    const Pinhole *own = &m->neighbour->view->camera, *camera = &m->seeds->view->camera;
    const FusionRules *rules = &m->rules;
    vint agrees = v->meets & (absolute(r) < (float)rules->depth_tolerance) &
                  (dot(normal, v->normal) > (float)rules->min_cosine) &
                  (r * r * sine_squared(v->point, v->sight) <
                   (float)(rules->max_parallax * rules->max_parallax / (own->fx * own->fy)));
    vfloat coarseness = (float)(own->fx * own->fy / (camera->fx * camera->fy)) * v->point.z *
                        v->point.z * v->point.z *
                        absolute(dot(normal, v->sight) / dot(normal, v->point));
    vfloat nearness = 250.0F - 240.0F * (absolute(v->off_x) + absolute(v->off_y));
    return to_int(where(agrees, choose(coarseness > (float)rules->max_coarseness,
                                       splat(RANK_SUPERSEDES), nearness)));
}

KERNEL vint byte_of(vfloat value, int place)
{
    return (vint)((vuint)(to_int(clamp(value, -127, 127)) & 255) << 8 * place);
}

KERNEL int list_offers(const Meeting *m, Visitors *v, int x, int y, Offer *offers)
{
    int first = y * m->neighbour->view->camera.width + x, count = 0;
    Vector normal = normals_at(m->seeds, v->seed);
    v->normal =
        rotated(&m->pose.rotation,
                normals_at(m->neighbour, choose_int(v->meets, first + lane_index(), splat_int(0))));
    vfloat r = relative_offset(&m->seeds->view->camera, v, normal);
    vfloat code = 127.0F * root(absolute(r) * (float)(1 / m->rules.depth_tolerance)) + 0.5F;
    Vector bytes = scaled(v->normal, splat(NORMAL_LENGTH));
    int32_t ranks[LANES], seeds[LANES], fields[LANES];
    store_int(ranks, rank_of(m, v, normal, r));
    store_int(seeds, v->seed);
    store_int(fields, byte_of(bytes.x, 0) | byte_of(bytes.y, 1) | byte_of(bytes.z, 2) |
                          byte_of(choose(r < 0.0F, -code, code), 3));
    for (int i = 0; i < LANES; i++) {
        if (!ranks[i])
            continue;
        uint64_t number = (uint64_t)ranks[i] << 56 | (uint64_t)(uint32_t)fields[i] << 24;
        for (int channel = 0; channel < 3; channel++)
            number |= (uint64_t)raster_colour(&m->neighbour->image.raster, first + i, channel)
                      << 8 * channel;
        offers[count++] = (Offer){x + i, seeds[i], {number}};
    }
    return count;
}

static int find_offers(const Meeting *meeting, int left, int y, Offer *restrict offers)
{
    float depths[OFFER_SPAN];
    int count = 0, right = MIN(left + OFFER_SPAN, meeting->neighbour->view->camera.width);
    sheet_unclaimed_depths(meeting->neighbour, left, y, right - left, depths);
    for (int x = left; x < right; x += LANES) {
        vfloat depth = load_spaced(depths + (x - left), 1, right - x);
        if (!any(depth > 0.0F))
            continue;
        Visitors visitors = visitors_at(meeting, x, y, depth);
        if (any(visitors.meets))
            count += list_offers(meeting, &visitors, x, y, offers + count);
    }
    return count;
}

const OfferKernels ISA_NAME(offer_kernels) = {find_offers};
