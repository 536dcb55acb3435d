/* Variational refinement (Brox, Bruhn, Papenberg and Weickert, 2004). With the second image warped
 * by the starting flow, D its difference from the first and A their mean, the change d minimises
 *
 *     sum  BRIGHTNESS |D + grad A . d| + GRADIENT |grad D + hess A d| + e |grad flow|.
 *
 * Each data term is divided by the length of its coefficients, which puts it in pixels, and e falls
 * at the image's edges. A round fixes the weights that turn each |.| into a square, then runs
 * red-black over-relaxation on the linear system. */
#include "vseg/flow/kernels.h"

#include "lanes/lanes.h"

enum { MEAN, DIFFERENCE, START_U, START_V, STIFFNESS, UU, UV, VV, RIGHT_U, RIGHT_V, PLANES };
enum { SWEEPS = 3 };
#define BRIGHTNESS 0.1F
#define GRADIENT 0.5F
#define EDGE_DECAY 0.03F /* of e, for each grey level of slope */
#define RELAXATION 1.7F

/* At one pixel, the data terms are (uu uv; uv vv) d = (u v). */
typedef struct {
    vfloat uu, uv, vv, u, v;
} Equations;

static void warp(const Plane *from, const Plane *to, const Flow *flow, const Plane *planes)
{
    for (int y = 0; y < from->height; y++) {
        for (int x = 0; x < from->width; x += LANES) {
            ptrdiff_t at = y * from->stride + x;
            vfloat free_x = to_float(lane_index() + x) + load(flow->u.origin + at);
            vfloat free_y = (float)y + load(flow->v.origin + at);
            vfloat to_x = clamp(free_x, 0, (float)from->width - 1);
            vfloat to_y = clamp(free_y, 0, (float)from->height - 1);
            vint left = to_int(to_x), top = to_int(to_y), index = top * (int)to->stride + left;
            vfloat fx = to_x - to_float(left), fy = to_y - to_float(top);
            const float *upper = to->origin, *lower = upper + to->stride;
            vfloat a = gather(upper, index), b = gather(upper + 1, index);
            vfloat c = gather(lower, index), d = gather(lower + 1, index);
            vfloat above = a + fx * (b - a), below = c + fx * (d - c);
            vfloat own = load(from->origin + at);
            vfloat difference =
                where((to_x == free_x) & (to_y == free_y), above + fy * (below - above) - own);
            store(planes[DIFFERENCE].origin + at, difference);
            store(planes[MEAN].origin + at, own + 0.5F * difference);
        }
    }
    plane_extend(&planes[MEAN], 1);
    plane_extend(&planes[DIFFERENCE], 1);
}

KERNEL vfloat slope(const float *at, ptrdiff_t step)
{
    return 0.5F * (load(at + step) - load(at - step));
}

KERNEL vfloat curvature(const float *at, ptrdiff_t step)
{
    return load(at + step) - 2.0F * load(at) + load(at - step);
}

static void weigh_smoothness(const Plane *image, const Flow *flow, const Plane *stiffness)
{
    ptrdiff_t down = stiffness->stride;
    for (int y = 0; y < stiffness->height; y++) {
        for (int x = 0; x < stiffness->width; x += LANES) {
            ptrdiff_t at = y * down + x;
            const float *u = flow->u.origin + at, *v = flow->v.origin + at;
            vfloat change = square(slope(u, 1)) + square(slope(u, down)) + square(slope(v, 1)) +
                            square(slope(v, down));
            vfloat contrast =
                absolute(slope(image->origin + at, 1)) + absolute(slope(image->origin + at, down));
            store(stiffness->origin + at,
                  0.5F * exp_minus(EDGE_DECAY * contrast) * inverse_root(change + 1e-4F));
        }
    }
    plane_extend(stiffness, 1);
}

/* Adds weight * (offset + a du + b dv)^2. */
KERNEL void add_term(Equations *sum, vfloat weight, vfloat offset, vfloat a, vfloat b)
{
    sum->uu += weight * a * a;
    sum->uv += weight * a * b;
    sum->vv += weight * b * b;
    sum->u -= weight * a * offset;
    sum->v -= weight * b * offset;
}

KERNEL Equations data_terms(const Plane *planes, ptrdiff_t at, vfloat du, vfloat dv)
{
    const float *mean = planes[MEAN].origin + at, *difference = planes[DIFFERENCE].origin + at;
    const float noise = 1;
    ptrdiff_t down = planes->stride;
    vfloat x = slope(mean, 1), y = slope(mean, down), t = load(difference);
    vfloat xx = curvature(mean, 1), yy = curvature(mean, down);
    vfloat xy = 0.5F * (slope(mean + down, 1) - slope(mean - down, 1));
    vfloat xt = slope(difference, 1), yt = slope(difference, down);
    vfloat scale = 1.0F / (x * x + y * y + noise);
    vfloat scale_x = 1.0F / (xx * xx + xy * xy + noise);
    vfloat scale_y = 1.0F / (xy * xy + yy * yy + noise);
    vfloat brightness = BRIGHTNESS * inverse_root(scale * square(t + x * du + y * dv) + 1e-3F);
    vfloat gradient = GRADIENT * inverse_root(scale_x * square(xt + xx * du + xy * dv) +
                                              scale_y * square(yt + xy * du + yy * dv) + 1e-3F);
    Equations sum = {splat(0), splat(0), splat(0), splat(0), splat(0)};
    add_term(&sum, brightness * scale, t, x, y);
    add_term(&sum, gradient * scale_x, xt, xx, xy);
    add_term(&sum, gradient * scale_y, yt, xy, yy);
    return sum;
}

/* Stores the inverse of each pixel's 2x2 block, and the right-hand side for the whole flow. */
static void build_system(const Flow *flow, const Plane *planes)
{
    ptrdiff_t down = planes->stride;
    for (int y = 0; y < planes->height; y++) {
        for (int x = 0; x < planes->width; x += LANES) {
            ptrdiff_t at = y * down + x;
            vfloat u = load(planes[START_U].origin + at), v = load(planes[START_V].origin + at);
            Equations e = data_terms(planes, at, load(flow->u.origin + at) - u,
                                     load(flow->v.origin + at) - v);
            store(planes[RIGHT_U].origin + at, e.u + e.uu * u + e.uv * v);
            store(planes[RIGHT_V].origin + at, e.v + e.uv * u + e.vv * v);
            const float *s = planes[STIFFNESS].origin + at;
            vfloat links =
                4.0F * load(s) + load(s - 1) + load(s + 1) + load(s - down) + load(s + down);
            vfloat uu = e.uu + links, vv = e.vv + links;
            vfloat scale = 1.0F / maximum(uu * vv - e.uv * e.uv, links * links);
            store(planes[UU].origin + at, vv * scale);
            store(planes[UV].origin + at, -e.uv * scale);
            store(planes[VV].origin + at, uu * scale);
        }
    }
}

KERNEL void relax_pixels(const Flow *flow, const Plane *planes, ptrdiff_t at, vfloat step,
                         vfloat result[2])
{
    const ptrdiff_t neighbours[] = {-1, 1, -planes->stride, planes->stride};
    const float *u = flow->u.origin + at, *v = flow->v.origin + at;
    const float *stiffness = planes[STIFFNESS].origin + at;
    vfloat pull_u = load(planes[RIGHT_U].origin + at), pull_v = load(planes[RIGHT_V].origin + at);
    UNROLL
    for (int i = 0; i < 4; i++) {
        vfloat link = load(stiffness) + load(stiffness + neighbours[i]);
        pull_u += link * load(u + neighbours[i]);
        pull_v += link * load(v + neighbours[i]);
    }
    vfloat uv = load(planes[UV].origin + at);
    result[0] = load(u) + step * (load(planes[UU].origin + at) * pull_u + uv * pull_v - load(u));
    result[1] = load(v) + step * (load(planes[VV].origin + at) * pull_v + uv * pull_u - load(v));
}

/* Each store comes after the loads of the next vector, which overlap it. */
static void relax_row(const Flow *flow, const Plane *planes, int y, int colour)
{
    vfloat result[2], next[2] = {splat(0), splat(0)};
    ptrdiff_t row = y * planes->stride;
    for (int x = 0; x < planes->width + LANES; x += LANES) {
        vfloat step = where(((lane_index() + x + y) & 1) == colour, splat(RELAXATION));
        result[0] = next[0], result[1] = next[1];
        if (x < planes->width)
            relax_pixels(flow, planes, row + x, step, next);
        if (x > 0) {
            store(flow->u.origin + row + x - LANES, result[0]);
            store(flow->v.origin + row + x - LANES, result[1]);
        }
    }
}

/* The half-sweeps follow each other a row apart, so that the rows stay in the cache. */
static void relax(const Flow *flow, const Plane *planes)
{
    int halves = 2 * SWEEPS;
    for (int front = 0; front < planes->height + halves; front++)
        for (int half = 0; half < halves; half++)
            if (front - half >= 0 && front - half < planes->height)
                relax_row(flow, planes, front - half, half % 2);
    plane_extend(&flow->u, 1);
    plane_extend(&flow->v, 1);
}

static void refine(const Plane *from, const Plane *to, int rounds, Flow *flow)
{
    Plane planes[PLANES];
    for (int i = 0; i < PLANES; i++)
        planes[i] = i == START_U   ? plane_copy(&flow->u)
                    : i == START_V ? plane_copy(&flow->v)
                                   : plane_new(from->width, from->height);
    warp(from, to, flow, planes);
    for (int round = 0; round < rounds; round++) {
        weigh_smoothness(from, flow, &planes[STIFFNESS]);
        build_system(flow, planes);
        relax(flow, planes);
    }
    planes_free(planes, PLANES);
}

const VariationalKernels ISA_NAME(variational_kernels) = {refine};
