#include "trace.h"

#include "base/memory.h"

#define FARTHEST 60.0
enum { OCTAVES = 11 };

Sight sight_of_view(const World *world, int view, Vec3 eye)
{
    Sight sight = {eye, allocate(world->count, sizeof(const Solid *)), 0};
    for (const Solid *s = world->solids; s < world->solids + world->count; s++)
        if ((s->only_view < 0 || s->only_view == view) &&
            vec_length(vec_subtract(s->centre, eye)) < FARTHEST)
            sight.solids[sight.count++] = s;
    return sight;
}

Sight sight_within(const Sight *sight, Vec3 axis, double angle)
{
    Sight part = {sight->eye, allocate(sight->count, sizeof(const Solid *)), 0};
    for (int i = 0; i < sight->count; i++) {
        Vec3 offset = vec_subtract(sight->solids[i]->centre, sight->eye);
        double sine = vec_length(sight->solids[i]->half_size) / vec_length(offset);
        if (!(sine < 1 && acos(vec_dot(vec_unit(offset), axis)) > angle + asin(sine)))
            part.solids[part.count++] = sight->solids[i];
    }
    return part;
}

/* The stretch of a ray that lies inside a solid, and the normal where it enters. */
typedef struct {
    double enter, leave;
    Vec3 normal;
} Span;

static void clip_to_slab(Span *span, Vec3 origin, Vec3 ray, Vec3 axis)
{
    double start = vec_dot(origin, axis), pace = 1 / vec_dot(ray, axis);
    double enter = -start * pace - fabs(pace);
    if (enter > span->enter)
        span->enter = enter, span->normal = vec_scale(axis, pace > 0 ? -1 : 1);
    span->leave = MIN(span->leave, -start * pace + fabs(pace));
}

static Span span_of_ball(Vec3 origin, Vec3 ray)
{
    double a = vec_dot(ray, ray), b = vec_dot(origin, ray);
    double root = sqrt(b * b - a * (vec_dot(origin, origin) - 1)), enter = (-b - root) / a;
    return (Span){enter, (-b + root) / a, vec_add(origin, vec_scale(ray, enter))};
}

static Vec3 divide(Vec3 a, Vec3 b)
{
    return (Vec3){a.x / b.x, a.y / b.y, a.z / b.z};
}

static Span span_of(const Solid *solid, Vec3 eye, Vec3 direction)
{
    Vec3 origin =
        divide(mat_apply(solid->turn, vec_subtract(eye, solid->centre)), solid->half_size);
    Vec3 ray = divide(mat_apply(solid->turn, direction), solid->half_size);
    Span span = {-INFINITY, INFINITY, {0, 0, 0}};
    if (solid->shape == SHAPE_BALL)
        return span_of_ball(origin, ray);
    if (solid->shape == SHAPE_COLUMN) {
        span = span_of_ball((Vec3){origin.x, origin.y, 0}, (Vec3){ray.x, ray.y, 0});
    } else {
        clip_to_slab(&span, origin, ray, (Vec3){1, 0, 0});
        clip_to_slab(&span, origin, ray, (Vec3){0, 1, 0});
    }
    clip_to_slab(&span, origin, ray, (Vec3){0, 0, 1});
    return span;
}

static bool misses_bounding_ball(const Solid *solid, Vec3 eye, Vec3 ray)
{
    Vec3 offset = vec_subtract(solid->centre, eye);
    double along = vec_dot(offset, ray);
    return vec_dot(offset, offset) - along * along > vec_dot(solid->half_size, solid->half_size);
}

Hit trace(const Sight *sight, Vec3 ray)
{
    Hit hit = {NULL, INFINITY, {0, 0, 0}};
    for (int i = 0; i < sight->count; i++) {
        if (misses_bounding_ball(sight->solids[i], sight->eye, ray))
            continue;
        Span span = span_of(sight->solids[i], sight->eye, ray);
        if (span.enter > 0 && span.enter < span.leave && span.enter < hit.distance)
            hit = (Hit){sight->solids[i], span.enter, span.normal};
    }
    if (hit.solid)
        hit.normal = vec_unit(
            mat_apply(mat_transpose(hit.solid->turn), divide(hit.normal, hit.solid->half_size)));
    return hit;
}

static double lattice_value(uint32_t x, uint32_t y, uint32_t z)
{
    uint32_t hash = x * 0x8da6b343U + y * 0xd8163841U + z * 0xcb1ab31fU;
    hash = (hash ^ hash >> 15) * 0x2c1b3c6dU;
    return (int32_t)((hash ^ hash >> 13) * 0x297a2d39U) * 0x1p-31;
}

static double blend(double a, double b, double share)
{
    return a + (b - a) * share * share * (3 - 2 * share);
}

/* Random values from -1 to 1 at whole coordinates, and smooth between them. */
static double noise(Vec3 p)
{
    const double positive = 1 << 28;
    p = vec_add(p, (Vec3){positive, positive, positive});
    uint32_t x = (uint32_t)p.x, y = (uint32_t)p.y, z = (uint32_t)p.z;
    double rows[4];
    for (uint32_t i = 0; i < 4; i++)
        rows[i] = blend(lattice_value(x, y + i % 2, z + i / 2),
                        lattice_value(x + 1, y + i % 2, z + i / 2), p.x - x);
    return blend(blend(rows[0], rows[1], p.y - y), blend(rows[2], rows[3], p.y - y), p.z - z);
}

static double texture(Vec3 point, double grain, double footprint)
{
    static const Mat3 twist = {{{0, 1.6, 1.2}, {-1.6, 0.72, -0.96}, {-1.2, -0.96, 1.28}}};
    double sum = 0, strength = 0.6;
    point = vec_scale(point, 1 / grain);
    for (int octave = 0; octave < OCTAVES && grain > footprint; octave++) {
        point = mat_apply(twist, point);
        sum += strength * MIN(grain / footprint - 1, 1) * noise(point);
        grain /= 2, strength *= 0.88;
    }
    return sum;
}

Vec3 shade(const Sight *sight, Vec3 ray, Hit hit, double pixel_angle, Vec3 sun)
{
    if (!hit.solid)
        return (Vec3){0.8 - 0.15 * ray.z, 0.87 - 0.1 * ray.z, 0.97};
    const Paint *paint = &hit.solid->paint;
    double facing = -vec_dot(ray, hit.normal);
    double footprint = 2.2 * hit.distance * pixel_angle / sqrt(MAX(facing, 0.05));
    double pattern =
        texture(vec_add(sight->eye, vec_scale(ray, hit.distance)), paint->grain, footprint);
    double light = 0.75 + 0.25 * vec_dot(hit.normal, sun);
    double mirrored = vec_dot(vec_add(ray, vec_scale(hit.normal, 2 * facing)), sun);
    double shine = paint->gloss > 0 ? paint->gloss * pow(MAX(mirrored, 0), 20) : 0;
    return vec_add(vec_scale(paint->colour, light * (1 + paint->contrast * pattern)),
                   (Vec3){shine, shine, shine});
}
