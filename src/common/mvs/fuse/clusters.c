/* A neighbour's pixels that agree with a seed (offers.lanes.c) are claimed, and the one of highest
 * rank becomes a member of the seed's cluster. A point lies on the seed's ray at the members'
 * median offset, and has their mean normal and colour. The median is of the seed and its first six
 * members, which come from the best sources.
 *
 * A pixel meets one seed only and a maximum picks the member, so the order of the work is free. */
#include "mvs/fuse/clusters.h"

#include "base/memory.h"
#include "mvs/fuse/offers.h"

#include <stdatomic.h>
#include <string.h>

enum { MEDIAN_MEMBERS = 6 };

/* The seed's members without itself. */
typedef struct {
    uint32_t members; /* bit 0 says instead that the seed has given way */
    int8_t normal[3]; /* the means so far */
    uint8_t colour[3];
    int8_t offsets[MEDIAN_MEMBERS];
} Cluster;

struct Clusters {
    const Sheet *seeds;
    FusionRules rules;
    Raster depth; /* of the seeds, and 0 at other pixels */
    Cluster *clusters;
    _Atomic uint64_t *candidates;
    int neighbours;
};

Clusters *clusters_new(size_t pixels)
{
    Clusters *c = allocate(1, sizeof *c);
    c->depth.data = allocate_pixels(pixels, sizeof(float));
    c->clusters = allocate_pixels(pixels, sizeof *c->clusters);
    c->candidates = allocate_pixels(pixels, sizeof *c->candidates);
    return c;
}

void clusters_begin(Clusters *c, const Sheet *seeds, FusionRules rules)
{
    c->seeds = seeds;
    c->rules = rules;
    c->neighbours = 0;
    c->depth.width = seeds->view->camera.width;
    c->depth.height = seeds->view->camera.height;
    size_t width = c->depth.width;
#pragma omp parallel for
    for (int y = 0; y < c->depth.height; y++) {
        sheet_unclaimed_depths(seeds, 0, y, c->depth.width, c->depth.f32 + y * width);
        memset(c->clusters + y * width, 0, width * sizeof *c->clusters);
        memset((void *)(c->candidates + y * width), 0, width * sizeof *c->candidates);
    }
}

void clusters_free(Clusters *c)
{
    raster_free(&c->depth);
    free(c->clusters);
    free((void *)c->candidates);
    free(c);
}

static double decode_offset(int code)
{
    return code * abs(code) * (1.0 / (127 * 127));
}

static void keep_greatest(_Atomic uint64_t *best, uint64_t number)
{
    uint64_t seen = atomic_load_explicit(best, memory_order_relaxed);
    while (seen < number && !atomic_compare_exchange_weak_explicit(
                                best, &seen, number, memory_order_relaxed, memory_order_relaxed))
        ;
}

static void visit_row(Clusters *c, Sheet *neighbour, const Meeting *meeting, int y)
{
    Offer offers[OFFER_SPAN];
    for (int left = 0; left < neighbour->view->camera.width; left += OFFER_SPAN) {
        int count = ISA_PICK(offer_kernels)->find(meeting, left, y, offers);
        for (const Offer *offer = offers; offer < offers + count; offer++) {
            keep_greatest(&c->candidates[offer->seed], offer->candidate.number);
            if (offer->candidate.rank != RANK_SUPERSEDES)
                sheet_claim(neighbour, offer->column, y);
        }
    }
}

/* The share is out of 65536. */
static int blend(int mean, int value, int share)
{
    return mean + (((value - mean) * share + 32767) >> 16);
}

static void admit(Cluster *cluster, Candidate candidate, int neighbour)
{
    int count = __builtin_popcount(cluster->members >> 1);
    cluster->members |= candidate.rank == RANK_SUPERSEDES ? 1 : 2U << neighbour;
    if (count < MEDIAN_MEMBERS)
        cluster->offsets[count] = candidate.offset;
    int share = 65536 / (count + 1);
    for (int i = 0; i < 3; i++) {
        cluster->normal[i] = (int8_t)blend(cluster->normal[i], candidate.normal[i], share);
        cluster->colour[i] = (uint8_t)blend(cluster->colour[i], candidate.colour[i], share);
    }
}

void clusters_grow(Clusters *c, Sheet *neighbour)
{
    Meeting meeting = {c->seeds, neighbour, c->depth.f32,
                       pose_between(&neighbour->view->camera.pose, &c->seeds->view->camera.pose),
                       c->rules};
#pragma omp parallel for schedule(dynamic, 8)
    for (int y = 0; y < neighbour->view->camera.height; y++)
        visit_row(c, neighbour, &meeting, y);
#pragma omp parallel for schedule(dynamic, 8192)
    for (size_t seed = 0; seed < raster_pixels(&c->depth); seed++) {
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
    size_t seed = (size_t)y * c->depth.width + x;
    const Cluster *cluster = &c->clusters[seed];
    double depth =
        c->depth.f32[seed] * (1 + c->rules.depth_tolerance * median_offset(cluster, others));
    Vec3 sum =
        vec_scale((Vec3){cluster->normal[0], cluster->normal[1], cluster->normal[2]}, others);
    Vec3 normal = vec_unit(mat_apply(
        to_world->rotation, vec_add(sum, vec_scale(sheet_normal(c->seeds, seed), NORMAL_LENGTH))));
    Point point = {
        pose_apply(to_world, pinhole_lift(&c->seeds->view->camera, x + 0.5, y + 0.5, depth)),
        {(float)normal.x, (float)normal.y, (float)normal.z},
        .members = cluster->members | 1};
    for (int i = 0; i < 3; i++)
        point.colour[i] = (uint8_t)((others * cluster->colour[i] +
                                     raster_colour(&c->seeds->image.raster, seed, i) + others / 2) /
                                    (others + 1));
    return point;
}

int clusters_points(const Clusters *c, int y, Point *points)
{
    Pose to_world = pose_inverse(&c->seeds->view->camera.pose);
    int count = 0, width = c->depth.width;
    for (int x = 0; x < width; x++) {
        size_t seed = (size_t)y * width + x;
        uint32_t members = c->clusters[seed].members;
        if (!(c->depth.f32[seed] > 0 && c->depth.f32[seed] < INFINITY) || members & 1)
            continue;
        int others = __builtin_popcount(members);
        if (others + 1 >= c->rules.min_members)
            points[count++] = point_of(c, &to_world, x, y, others);
    }
    return count;
}
