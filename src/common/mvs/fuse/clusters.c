/* Each unclaimed pixel of a neighbour is projected into the seeds' view, where it meets one seed.
 * It is claimed if its point p lies near the seed's plane (normal n, point q) and their normals
 * agree:
 *
 *   r = (n . p) / (n . q) - 1,   |r| < tolerance,   |r| f sin(alpha) < the largest error,
 *
 * where alpha is the angle between the two rays and f the neighbour's focal length. Of one
 * neighbour's pixels, the one nearest the seed's centre becomes a member. A point lies on the
 * seed's ray at the members' median r, and has their mean normal and colour.
 *
 * A pixel meets one seed only and a maximum picks the member, so the order of the work is free. */
#include "mvs/fuse/clusters.h"

#include "base/memory.h"

#include <stdatomic.h>
#include <string.h>

enum { MEDIAN_MEMBERS = 8 };

/* The seed's members without itself. */
typedef struct {
    uint32_t members; /* bit 0 says instead that the seed has given way */
    int16_t normal[3];
    uint16_t colour[3];
    int8_t offsets[MEDIAN_MEMBERS];
} Cluster;

/* As a number, it is greatest for the candidate that is to join. */
typedef union {
    uint64_t number;
    struct {
        uint8_t colour[3];
        int8_t normal[3], offset;
        uint8_t rank;
    };
} Candidate;

enum { RANK_SUPERSEDES = 255 };

struct Clusters {
    const Sheet *seeds;
    FusionRules rules;
    Cluster *clusters;
    _Atomic uint64_t *candidates;
    int neighbours;
};

Clusters *clusters_new(const Sheet *seeds, FusionRules rules)
{
    size_t width = seeds->depth.width, pixels = raster_pixels(&seeds->depth);
    Clusters *c = allocate(1, sizeof *c);
    *c = (Clusters){seeds, rules, allocate_pixels(pixels, sizeof *c->clusters),
                    allocate_pixels(pixels, sizeof *c->candidates), 0};
#pragma omp parallel for
    for (size_t row = 0; row < pixels; row += width) {
        memset(c->clusters + row, 0, width * sizeof *c->clusters);
        memset((void *)(c->candidates + row), 0, width * sizeof *c->candidates);
    }
    return c;
}

void clusters_free(Clusters *c)
{
    free(c->clusters);
    free((void *)c->candidates);
    free(c);
}

/* A byte holds the square root of r, which is finest where most members lie. */
static int8_t encode_offset(double share)
{
    return (int8_t)copysignf(127 * sqrtf(fabsf((float)share)) + 0.5F, (float)share);
}

static double decode_offset(int code)
{
    return code * abs(code) * (1.0 / (127 * 127));
}

/* A neighbour's pixel in the seeds' frame. */
typedef struct {
    Vec3 point, normal;
    Vec3 sight;       /* from the neighbour's centre to the point */
    double footprint; /* the pixel's side at that depth */
    double focal;
} Visitor;

/* How many times larger on the surface the seed's pixel is. */
static double coarseness(const Pinhole *camera, Vec3 normal, const Visitor *v)
{
    double seed = v->point.z * v->point.z * v->point.z / (camera->fx * camera->fy);
    double visitor = v->footprint * v->footprint * v->footprint * v->focal;
    return seed * fabs(vec_dot(normal, v->sight)) / (visitor * fabs(vec_dot(normal, v->point)));
}

/* Gives a candidate of rank 0 where the two disagree. */
static Candidate compare(const Clusters *c, const Visitor *v, Vec3 at, float depth, size_t seed)
{
    const Pinhole *camera = &c->seeds->view->camera;
    Vec3 normal = sheet_normal(c->seeds, seed), across = vec_cross(v->point, v->sight);
    double x = (int)at.x + 0.5, y = (int)at.y + 0.5;
    double r = vec_dot(normal, v->point) / vec_dot(normal, pinhole_lift(camera, x, y, depth)) - 1;
    double reach = c->rules.max_parallax / v->focal;
    bool agrees = fabs(r) < c->rules.depth_tolerance &&
                  vec_dot(normal, v->normal) > c->rules.min_cosine &&
                  r * r * vec_dot(across, across) <
                      reach * reach * vec_dot(v->point, v->point) * vec_dot(v->sight, v->sight);
    if (!agrees)
        return (Candidate){0};
    if (coarseness(camera, normal, v) > c->rules.max_coarseness)
        return (Candidate){.rank = RANK_SUPERSEDES};
    return (Candidate){.normal = {(int8_t)(126 * v->normal.x), (int8_t)(126 * v->normal.y),
                                  (int8_t)(126 * v->normal.z)},
                       .offset = encode_offset(r / c->rules.depth_tolerance),
                       .rank = (uint8_t)(250 - 240 * (fabs(at.x - x) + fabs(at.y - y)))};
}

static void offer(_Atomic uint64_t *best, uint64_t number)
{
    uint64_t seen = atomic_load_explicit(best, memory_order_relaxed);
    while (seen < number && !atomic_compare_exchange_weak_explicit(
                                best, &seen, number, memory_order_relaxed, memory_order_relaxed))
        ;
}

static void visit_row(Clusters *c, Sheet *neighbour, Pose pose, int y)
{
    const Pinhole camera = c->seeds->view->camera, own = neighbour->view->camera;
    Vec3 first = mat_apply(pose.rotation, pinhole_lift(&own, 0.5, y + 0.5, 1));
    Vec3 step = mat_apply(pose.rotation, (Vec3){1 / own.fx, 0, 0});
    double focal = sqrt(own.fx * own.fy);
    for (int x = 0; x < own.width; x++) {
        float depth = sheet_free_depth(neighbour, x, y);
        if (depth == 0)
            continue;
        Vec3 sight = vec_scale(vec_add(first, vec_scale(step, x)), depth);
        Vec3 point = vec_add(sight, pose.translation), at = pinhole_project(&camera, point);
        float seed_depth =
            pinhole_sees(&camera, at) ? sheet_free_depth(c->seeds, (int)at.x, (int)at.y) : 0;
        if (fabs(at.z - seed_depth) >= 4 * c->rules.depth_tolerance * seed_depth)
            continue;
        size_t pixel = (size_t)y * own.width + x, seed = (size_t)at.y * camera.width + (size_t)at.x;
        Visitor visitor = {point, mat_apply(pose.rotation, sheet_normal(neighbour, pixel)), sight,
                           depth / focal, focal};
        Candidate candidate = compare(c, &visitor, at, seed_depth, seed);
        if (!candidate.rank)
            continue;
        for (int i = 0; i < 3; i++)
            candidate.colour[i] = sheet_colour(neighbour, pixel, i);
        offer(&c->candidates[seed], candidate.number);
        if (candidate.rank != RANK_SUPERSEDES)
            sheet_claim(neighbour, x, y);
    }
}

static void admit(Cluster *cluster, Candidate candidate, int neighbour)
{
    int count = __builtin_popcount(cluster->members >> 1);
    cluster->members |= candidate.rank == RANK_SUPERSEDES ? 1 : 2U << neighbour;
    if (count < MEDIAN_MEMBERS)
        cluster->offsets[count] = candidate.offset;
    for (int i = 0; i < 3; i++) {
        cluster->normal[i] = (int16_t)(cluster->normal[i] + candidate.normal[i]);
        cluster->colour[i] += candidate.colour[i];
    }
}

void clusters_grow(Clusters *c, Sheet *neighbour)
{
    Pose pose = pose_between(&neighbour->view->camera.pose, &c->seeds->view->camera.pose);
#pragma omp parallel for schedule(dynamic, 8)
    for (int y = 0; y < neighbour->depth.height; y++)
        visit_row(c, neighbour, pose, y);
#pragma omp parallel for
    for (size_t seed = 0; seed < raster_pixels(&c->seeds->depth); seed++) {
        Candidate candidate = {atomic_load_explicit(&c->candidates[seed], memory_order_relaxed)};
        if (candidate.rank) {
            admit(&c->clusters[seed], candidate, c->neighbours);
            atomic_store_explicit(&c->candidates[seed], 0, memory_order_relaxed);
        }
    }
    c->neighbours++;
}

/* With the seed's own 0. */
static double median_offset(const Cluster *cluster, int others)
{
    int sorted[MEDIAN_MEMBERS + 1] = {0}, last = MIN(others, MEDIAN_MEMBERS);
    for (int i = 0; i < last; i++) {
        int j = i + 1;
        for (; j > 0 && sorted[j - 1] > cluster->offsets[i]; j--)
            sorted[j] = sorted[j - 1];
        sorted[j] = (int)cluster->offsets[i];
    }
    return 0.5 * (decode_offset(sorted[last / 2]) + decode_offset(sorted[(last + 1) / 2]));
}

static Point point_of(const Clusters *c, const Pose *to_world, int x, int y, int others)
{
    size_t seed = (size_t)y * c->seeds->depth.width + x;
    const Cluster *cluster = &c->clusters[seed];
    double depth =
        c->seeds->depth.f32[seed] * (1 + c->rules.depth_tolerance * median_offset(cluster, others));
    Vec3 sum = {cluster->normal[0], cluster->normal[1], cluster->normal[2]};
    Vec3 normal = vec_unit(
        mat_apply(to_world->rotation, vec_add(sum, vec_scale(sheet_normal(c->seeds, seed), 126))));
    Point point = {
        pose_apply(to_world, pinhole_lift(&c->seeds->view->camera, x + 0.5, y + 0.5, depth)),
        {(float)normal.x, (float)normal.y, (float)normal.z},
        .members = cluster->members | 1};
    for (int i = 0; i < 3; i++)
        point.colour[i] =
            (uint8_t)((cluster->colour[i] + sheet_colour(c->seeds, seed, i) + others / 2) /
                      (others + 1));
    return point;
}

int clusters_points(const Clusters *c, int y, Point *points)
{
    Pose to_world = pose_inverse(&c->seeds->view->camera.pose);
    int count = 0, width = c->seeds->depth.width;
    for (int x = 0; x < width; x++) {
        uint32_t members = c->clusters[(size_t)y * width + x].members;
        if (sheet_free_depth(c->seeds, x, y) == 0 || members & 1)
            continue;
        int others = __builtin_popcount(members);
        if (others + 1 >= c->rules.min_members)
            points[count++] = point_of(c, &to_world, x, y, others);
    }
    return count;
}
