#include "vseg/volume.h"

#include "base/linear.h"
#include "base/quantile.h"
#include "vseg/graph/sets.h"

#include <string.h>

/* An overlap of this many pixels counts as one pixel of border. */
#define OVERLAP_PER_CONTACT 4.0F
/* A change of colour by this much halves a conductance. */
#define COLOUR_STEP 6.0F
#define LEAST_CONDUCTANCE 0.02F

static void append_links(Volume *volume, const Links *links, int first_a, int first_b, float scale)
{
    for (const Link *link = links->items; link < links_end(links); link++)
        volume->links[volume->link_count++] =
            (Link){first_a + link->a, first_b + link->b, link->weight * scale, 0};
}

static Sparse conductances_of(const Volume *volume)
{
    Link *links = allocate_pixels(volume->link_count, sizeof *links);
    for (int i = 0; i < volume->link_count; i++) {
        links[i] = volume->links[i];
        float change =
            cue_distance(&volume->cues[links[i].a], &volume->cues[links[i].b], CUE_COLOUR) /
            COLOUR_STEP;
        links[i].weight *= LEAST_CONDUCTANCE + 1 / (1 + change * change);
    }
    Sparse matrix = sparse_from_links(volume->count, links, volume->link_count);
    free(links);
    return matrix;
}

static int bin_of(float place, int bins)
{
    return CLAMP((int)(place * (float)bins), 0, bins - 1);
}

/* The bins are finest near grey, where most colours lie. */
static uint16_t *colour_bins_of(const Volume *volume)
{
    uint16_t *bins = allocate_pixels(volume->count, sizeof *bins);
    for (int i = 0; i < volume->count; i++) {
        const float *lab = volume->cues[i].colour;
        int bin = bin_of(lab[0] / 100, LIGHTNESS_BINS);
        for (int c = 1; c < 3; c++)
            bin = bin * HUE_BINS + bin_of(0.5F + 0.625F * lab[c] / (fabsf(lab[c]) + 25), HUE_BINS);
        bins[i] = (uint16_t)bin;
    }
    return bins;
}

Volume volume_new(const Atoms *const *frames, int count)
{
    Volume volume = {count, frames[0]->map.width, frames[0]->map.height,
                     .first = allocate(count + 1, sizeof(int))};
    size_t links = 0;
    for (int t = 0; t < count; t++) {
        volume.first[t + 1] = volume.count += frames[t]->count;
        links += frames[t]->borders.count + frames[t]->past.count;
    }
    volume.frame_of = allocate_pixels(volume.count, sizeof *volume.frame_of);
    volume.cues = allocate_pixels(volume.count, sizeof *volume.cues);
    volume.shapes = allocate_pixels(volume.count, sizeof *volume.shapes);
    volume.links = allocate_pixels(links, sizeof *volume.links);
    for (int t = 0; t < count; t++) {
        int first = volume.first[t];
        memcpy(volume.cues + first, frames[t]->cues, frames[t]->count * sizeof(Cues));
        memcpy(volume.shapes + first, frames[t]->shapes, frames[t]->count * sizeof(Shape));
        for (int i = first; i < volume.first[t + 1]; i++)
            volume.frame_of[i] = t;
        append_links(&volume, &frames[t]->borders, first, first, 1);
    }
    volume.border_count = volume.link_count;
    for (int t = 1; t < count; t++)
        append_links(&volume, &frames[t]->past, volume.first[t], volume.first[t - 1],
                     1 / OVERLAP_PER_CONTACT);
    volume.conductances = conductances_of(&volume);
    volume.colour_bins = colour_bins_of(&volume);
    return volume;
}

void volume_free(Volume *volume)
{
    free(volume->first);
    free(volume->frame_of);
    free(volume->cues);
    free(volume->shapes);
    free(volume->links);
    sparse_free(&volume->conductances);
    free(volume->colour_bins);
    *volume = (Volume){0};
}

int volume_split_parts(const Volume *volume, int *labels)
{
    int *parts = sets_new(volume->count);
    for (const Link *link = volume->links; link < volume->links + volume->link_count; link++)
        if (labels[link->a] == labels[link->b])
            sets_join(parts, link->a, link->b);
    int count = sets_to_labels(parts, volume->count);
    memcpy(labels, parts, volume->count * sizeof *labels);
    free(parts);
    return count;
}

float *volume_sizes(const Volume *volume, const int *labels, int label_count)
{
    float *sizes = allocate(label_count, sizeof *sizes);
    for (int i = 0; i < volume->count; i++)
        sizes[labels[i]] += volume->shapes[i].area;
    return sizes;
}

float volume_quantile(const Volume *volume, int frame, Cue cue, float share)
{
    int first = volume->first[frame], count = volume->first[frame + 1] - first;
    float *distances = allocate(count, sizeof *distances);
    for (int i = 0; i < count; i++)
        distances[i] = cue_distance(&volume->cues[first + i], &(Cues){0}, cue);
    float quantile = select_rank(distances, count, (int)(share * (float)count));
    free(distances);
    return quantile;
}
