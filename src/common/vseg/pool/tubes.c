/* Hierarchical graph-based video segmentation (Grundmann, Kwatra, Han and Essa, 2010).
 *
 * Each level is one pass of Felzenszwalb and Huttenlocher's rule: in order of weight w, an edge
 * joins two regions if w <= inner + scale / size for both, where `inner` is the region's heaviest
 * edge so far. Regions that are still too small then join along their lightest edge.
 *
 * The first level runs on the atoms, linked in space and along the flow, by colour and motion.
 * Later levels run on the regions of the level below. With c and m the chi-squared distances of
 * their histograms of colour and of motion, w = (1 - (1 - c)(1 - m))^2. The scale and the least
 * size grow from level to level, and the member is the first with at most TUBES regions a frame. */
#include "vseg/pool/members.h"

#include "base/linear.h"
#include "vseg/graph/sets.h"

enum { BINS = 20, LAB_BINS = 3 * BINS, ALL_BINS = 5 * BINS, MAX_LEVELS = 24, BUCKETS = 2048 };
enum { TUBES = 40 };
#define LAB_PER_PIXEL 3.0F /* what a difference of motion counts as */
#define FIRST_SCALE 3.0F
#define SCALE_PER_VOXEL 0.1F /* of the least size, at the later levels */

typedef struct {
    float bins[ALL_BINS];
} Histogram;

/* The edges' weights are below 1. */
static Link *sorted_by_weight(const Link *edges, int count)
{
    int starts[BUCKETS + 2] = {0};
    Link *sorted = allocate_pixels(count, sizeof *sorted);
    for (int i = 0; i < count; i++)
        starts[(int)(sqrtf(edges[i].weight) * BUCKETS) + 1]++;
    for (int bucket = 0; bucket < BUCKETS; bucket++)
        starts[bucket + 1] += starts[bucket];
    for (int i = 0; i < count; i++)
        sorted[starts[(int)(sqrtf(edges[i].weight) * BUCKETS)]++] = edges[i];
    return sorted;
}

/* Relabels the atoms, and gives the number of regions. */
static int join_level(const Volume *volume, int *labels, int count, const Link *edges,
                      int edge_count, float scale, float least_size)
{
    Link *sorted = sorted_by_weight(edges, edge_count);
    float *sizes = volume_sizes(volume, labels, count), *inner = allocate(count, sizeof *inner);
    int *parents = sets_new(count);
    for (int forced = 0; forced < 2; forced++) {
        for (const Link *edge = sorted; edge < sorted + edge_count; edge++) {
            int a = set_of(parents, edge->a), b = set_of(parents, edge->b);
            if (a == b || (forced ? MIN(sizes[a], sizes[b]) >= least_size
                                  : edge->weight > MIN(inner[a] + scale / sizes[a],
                                                       inner[b] + scale / sizes[b])))
                continue;
            int kept = sizes[a] >= sizes[b] ? a : b;
            parents[a + b - kept] = kept;
            sizes[kept] = sizes[a] + sizes[b];
            inner[kept] = edge->weight;
        }
    }
    count = sets_to_labels(parents, count);
    for (int i = 0; i < volume->count; i++)
        labels[i] = parents[labels[i]];
    free(sorted);
    free(sizes);
    free(inner);
    free(parents);
    return count;
}

static int first_level(const Volume *volume, int *labels, float least_size)
{
    Link *edges = allocate_pixels(volume->link_count, sizeof *edges);
    for (int i = 0; i < volume->link_count; i++) {
        edges[i] = volume->links[i];
        const Cues *a = &volume->cues[edges[i].a], *b = &volume->cues[edges[i].b];
        float apart =
            cue_distance(a, b, CUE_COLOUR) + LAB_PER_PIXEL * cue_distance(a, b, CUE_MOTION);
        edges[i].weight = apart / (apart + 100);
    }
    int count = join_level(volume, labels, volume->count, edges, volume->link_count, FIRST_SCALE,
                           least_size);
    free(edges);
    return count;
}

/* Shares the weight between the two nearest bins. `place` runs from -1 to 1. */
static void add_to_bins(float *bins, float place, float weight)
{
    float position = (CLAMP(place, -1, 0.999F) + 1) * 0.5F * (BINS - 1);
    int bin = (int)position;
    bins[bin] += weight * (1 - (position - (float)bin));
    bins[bin + 1] += weight * (position - (float)bin);
}

static Histogram *histograms_of(const Volume *volume, const int *labels, int count)
{
    Histogram *histograms = allocate(count, sizeof *histograms);
    float *sizes = volume_sizes(volume, labels, count);
    for (int i = 0; i < volume->count; i++) {
        const Cues *cues = &volume->cues[i];
        float places[] = {cues->colour[0] / 50 - 1, cues->colour[1] / 60, cues->colour[2] / 60,
                          cues->motion[0] / (fabsf(cues->motion[0]) + 4),
                          cues->motion[1] / (fabsf(cues->motion[1]) + 4)};
        float share = volume->shapes[i].area / sizes[labels[i]];
        for (ptrdiff_t k = 0; k < COUNT_OF(places); k++)
            add_to_bins(histograms[labels[i]].bins + k * BINS, places[k], share);
    }
    free(sizes);
    return histograms;
}

/* The mean over some histograms, each of sum 1: from 0 to 1. */
static float chi_squared(const float *a, const float *b, int bins)
{
    float sum = 0;
#pragma omp simd reduction(+ : sum)
    for (int i = 0; i < bins; i++)
        sum += (a[i] - b[i]) * (a[i] - b[i]) / (a[i] + b[i] + 1e-6F);
    return MIN(sum * BINS / (2.0F * (float)bins), 1);
}

/* Renames the ends of the links, and joins those that coincide. */
static Links region_links(const Link *links, int count, const int *labels)
{
    Links joined = {0};
    for (const Link *link = links; link < links + count; link++)
        if (labels[link->a] != labels[link->b])
            links_add(&joined, labels[link->a], labels[link->b], 0, 0);
    return joined;
}

static int next_level(const Volume *volume, int *labels, int count, float least_size)
{
    Links edges = region_links(volume->links, volume->link_count, labels);
    Histogram *histograms = histograms_of(volume, labels, count);
    for (Link *edge = edges.items; edge < links_end(&edges); edge++) {
        const float *a = histograms[edge->a].bins, *b = histograms[edge->b].bins;
        float colour = chi_squared(a, b, LAB_BINS);
        float motion = chi_squared(a + LAB_BINS, b + LAB_BINS, ALL_BINS - LAB_BINS);
        float apart = 1 - (1 - colour) * (1 - motion);
        edge->weight = apart * apart;
    }
    count = join_level(volume, labels, count, edges.items, edges.count,
                       SCALE_PER_VOXEL * least_size, least_size);
    free(histograms);
    links_free(&edges);
    return count;
}

static int regions_per_frame(const Volume *volume, const int *labels, int count)
{
    int *seen_until = allocate(count, sizeof *seen_until), appearances = 0;
    for (int i = 0; i < volume->count; i++) {
        appearances += seen_until[labels[i]] <= volume->frame_of[i];
        seen_until[labels[i]] = volume->frame_of[i] + 1;
    }
    free(seen_until);
    return appearances / volume->frames;
}

int *segment_tubes(const Volume *volume)
{
    float least_size = (float)(volume->width * volume->height) / 1000;
    int *labels = sets_new(volume->count), count = first_level(volume, labels, least_size);
    for (int level = 1; level < MAX_LEVELS && regions_per_frame(volume, labels, count) > TUBES;
         level++) {
        least_size *= 2;
        count = next_level(volume, labels, count, least_size);
    }
    return labels;
}
