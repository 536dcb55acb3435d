/* The geometry between a pixel's plane and one source.
 *
 * The pixel (x, y) at disparity d appears at (u, v, 1) ~ P (x, y, 1, d). As d is linear in (x, y)
 * on a plane, this is the plane's homography K' (R + t n^T / (n . p)) K^-1. Windows are warped by
 * its Jacobian J at their centre.
 *
 * The forward-backward error psi is the distance from (x, y) to where the source's own depth at
 * (u, v) sends that point back. Between its pixels the source's surface is taken as parallel to the
 * plane. */
#pragma once

#include "lanes/sampling.h"
#include "mvs/engine/kernels/plane.h"

typedef struct {
    vfloat u, v;
    vfloat u_x, u_y, v_x, v_y; /* J */
    vfloat u_d, v_d;           /* the motion for each unit of disparity */
    vfloat area;               /* det J */
    vint seen;                 /* in the source's frame, from the front */
} Warp;

KERNEL Vector project(const Projection *p, vfloat a, vfloat b, vfloat c, vfloat d)
{
    Vector h = {p->row[0][0] * a + p->row[0][1] * b + p->row[0][2] * c + p->row[0][3] * d,
                p->row[1][0] * a + p->row[1][1] * b + p->row[1][2] * c + p->row[1][3] * d,
                p->row[2][0] * a + p->row[2][1] * b + p->row[2][2] * c + p->row[2][3] * d};
    return h;
}

KERNEL Warp warp_of(const Source *source, vfloat x, vfloat y, Plane plane)
{
    const float(*p)[4] = source->forward.row;
    Vector h = project(&source->forward, x, y, splat(1), plane.disparity);
    vfloat scale = 1.0F / h.z;
    Warp w;
    w.u = h.x * scale;
    w.v = h.y * scale;
    w.u_d = (p[0][3] - w.u * p[2][3]) * scale;
    w.v_d = (p[1][3] - w.v * p[2][3]) * scale;
    w.u_x = (p[0][0] - w.u * p[2][0]) * scale + plane.slope_x * w.u_d;
    w.u_y = (p[0][1] - w.u * p[2][1]) * scale + plane.slope_y * w.u_d;
    w.v_x = (p[1][0] - w.v * p[2][0]) * scale + plane.slope_x * w.v_d;
    w.v_y = (p[1][1] - w.v * p[2][1]) * scale + plane.slope_y * w.v_d;
    w.area = w.u_x * w.v_y - w.u_y * w.v_x;
    w.seen = (h.z > 0.0F) & (w.area > 0.01F) & (w.u > -0.5F) & (w.v > -0.5F) &
             (w.u < (float)source->texture.width - 0.5F) &
             (w.v < (float)source->texture.height - 0.5F);
    return w;
}

/* t = J^-1 (u_d, v_d): a unit of disparity moves the source's window by this in the reference. */
KERNEL Vector window_motion(const Warp *warp)
{
    Vector t = {warp->v_y * warp->u_d - warp->u_y * warp->v_d,
                warp->u_x * warp->v_d - warp->v_x * warp->u_d, splat(0)};
    return scaled(t, 1.0F / warp->area);
}

/* What a source's depth map says of a pixel's plane. */
typedef struct {
    vint known;
    vfloat offset;    /* the change of disparity that puts the plane through the source's point */
    vfloat disparity; /* that point's own */
    vfloat error;     /* psi; infinite where the source has no depth */
} Sighting;

KERNEL Sighting sighting_of(const Problem *problem, const Source *source, vfloat x, vfloat y,
                            Plane plane, const Warp *warp, vint active)
{
    vint seen = active & warp->seen;
    float scale = source->depth_scale;
    vint u = to_int(where(seen, (warp->u + 0.5F) * scale)),
         v = to_int(where(seen, (warp->v + 0.5F) * scale));
    vint column = problem->transposed ? v : u, row = problem->transposed ? u : v;
    const DepthCodes *map = &source->depth;
    seen &= (column < map->width) & (row < map->height);
    vint code =
        gather_bytes(map->codes, choose_int(seen, 2 * (row * map->width + column), splat_int(0))) &
        0xffff;
    vfloat z = from_bits(map->first + code * map->step);
    Vector h = project(&source->backward, ((to_float(u) + 0.5F) * (1 / scale) - 0.5F) * z,
                       ((to_float(v) + 0.5F) * (1 / scale) - 0.5F) * z, z, splat(1));
    Vector t = window_motion(warp);
    Sighting s;
    s.known = seen & (code != 0) & (h.z > 0.0F);
    s.disparity = 1.0F / h.z;
    s.offset = where(
        s.known,
        s.disparity - plane_moved(plane, h.x * s.disparity - x, h.y * s.disparity - y).disparity);
    s.error = choose(s.known, absolute(s.offset) * root(t.x * t.x + t.y * t.y), splat(INFINITY));
    return s;
}
