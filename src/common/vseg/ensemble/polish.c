/* Where the members disagree, a boundary is ragged. Each label first spreads a little through the
 * volume, which makes it a prior. An atom's vote for segment s is that prior times
 *
 *     (voxels of s with the atom's colour) / sqrt(voxels of s),
 *
 * halfway between the chance of s given the colour and that of the colour given s. The votes spread
 * once more, and the largest wins. */
#include "vseg/ensemble/polish.h"

#include "base/linear.h"
#include "base/memory.h"

enum { SWEEPS = 2 };
/* How firmly an atom holds to its label, and then to its vote, in pixels of border. */
#define LABEL_ANCHOR 2.0F
#define VOTE_ANCHOR 20.0F

static void spread(const Volume *volume, float anchor, const Block *votes, const Block *shares)
{
    float *anchors = allocate_pixels(volume->count, sizeof *anchors);
    for (int i = 0; i < volume->count; i++)
        anchors[i] = anchor;
    blocks()->smooth(&volume->conductances, anchors, votes, SWEEPS, shares);
    free(anchors);
}

/* A row for each colour. */
static Block colour_evidence(const Volume *volume, const int *labels, int count)
{
    Block evidence = block_new(COLOUR_BINS, count);
    float *sizes = volume_sizes(volume, labels, count);
    for (int i = 0; i < volume->count; i++)
        block_row(&evidence, volume->colour_bins[i])[labels[i]] += volume->shapes[i].area;
    for (int bin = 0; bin < COLOUR_BINS; bin++)
        for (int s = 0; s < count; s++)
            block_row(&evidence, bin)[s] =
                (block_row(&evidence, bin)[s] + COLOUR_PRIOR) / sqrtf(sizes[s] + 1);
    free(sizes);
    return evidence;
}

static void weigh_votes(const Volume *volume, const Block *evidence, const Block *shares, int count,
                        const Block *votes)
{
    for (int i = 0; i < volume->count; i++) {
        const float *by_colour = block_row(evidence, volume->colour_bins[i]);
        float total = 0, *vote = block_row(votes, i);
        for (int s = 0; s < count; s++)
            total += vote[s] = block_row(shares, i)[s] * by_colour[s];
        for (int s = 0; s < count; s++)
            vote[s] /= total;
    }
}

/* A segment that would win nowhere stays as it was. */
static void take_winners(const Block *shares, int count, int *labels)
{
    int *winners = allocate_pixels(shares->rows, sizeof *winners);
    bool *survives = allocate(count, sizeof *survives);
    for (int i = 0; i < shares->rows; i++) {
        winners[i] = block_best(shares, i, count);
        survives[labels[i]] |= winners[i] == labels[i];
    }
    for (int i = 0; i < shares->rows; i++)
        labels[i] = survives[labels[i]] ? winners[i] : labels[i];
    free(winners);
    free(survives);
}

void polish_segments(const Volume *volume, int *labels, int count)
{
    Block votes = block_new(volume->count, count), shares = block_new(volume->count, count);
    Block evidence = colour_evidence(volume, labels, count);
    for (int i = 0; i < volume->count; i++)
        block_row(&votes, i)[labels[i]] = block_row(&shares, i)[labels[i]] = 1;
    spread(volume, LABEL_ANCHOR, &votes, &shares);
    weigh_votes(volume, &evidence, &shares, count, &votes);
    spread(volume, VOTE_ANCHOR, &votes, &shares);
    take_winners(&shares, count, labels);
    block_free(&votes);
    block_free(&shares);
    block_free(&evidence);
}
