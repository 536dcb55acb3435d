/* Figures against the ground: whatever departs from the dominant motion or the dominant surface.
 *
 * With z an atom's departure in units of its frame's tolerance, z^4 is the odds that it belongs to
 * a figure. These votes spread through the volume, so an object that pauses keeps them. Histograms
 * of colour for figure and ground are then gathered; their ratio joins the odds, and the votes
 * spread again. That returns to the ground what the flow had dragged along with an object. Each
 * connected part of the majority is a segment, and the ground is one.
 *
 * The subject is the figure that the camera follows. It must stand out more, and its odds fall
 * towards the picture's edge and for colours that are common there. That sheds shadows,
 * reflections and passers-by. */
#include "vseg/pool/members.h"

#include "base/linear.h"
#include "base/memory.h"

enum { GROUND, FIGURE, SIDES };
enum { SWEEPS = 6, ROUNDS = 2 };
#define LEAST_ODDS (1.0F / 60)
#define MOST_ODDS 20.0F
#define ANCHOR 4.0F
#define SMALLEST_SHARE 0.002F /* of the volume */

typedef struct {
    const Volume *volume;
    float *odds, *anchors;
    Block votes, shares;
} Ballot;

/* Above the noise, and a share of what the frame's most distinct parts show. */
static float tolerance_of(const Volume *volume, int frame, Cue cue, float share)
{
    float least = cue == CUE_DEPTH ? 0.7F : 0.2F;
    return fmaxf(3 * volume_quantile(volume, frame, cue, 0.5F) + least,
                 share * volume_quantile(volume, frame, cue, 0.97F));
}

static void set_odds(const Ballot *ballot, int frame, float share)
{
    const Volume *volume = ballot->volume;
    float motion_tolerance = tolerance_of(volume, frame, CUE_MOTION, share);
    float depth_tolerance = tolerance_of(volume, frame, CUE_DEPTH, share);
    for (int i = volume->first[frame]; i < volume->first[frame + 1]; i++) {
        const Cues *cues = &volume->cues[i];
        float motion = length_of(cues->motion[0], cues->motion[1]) / motion_tolerance;
        float depth = fabsf(cues->depth) / depth_tolerance, z = MAX(motion, depth);
        float trust = motion > depth ? cues->motion_trust : cues->depth_trust;
        ballot->odds[i] = CLAMP(z * z * z * z, LEAST_ODDS, MOST_ODDS);
        ballot->anchors[i] = ANCHOR * (trust + 0.02F);
    }
}

static Ballot ballot_new(const Volume *volume, float share)
{
    int count = volume->count;
    Ballot ballot = {volume, allocate(count, sizeof(float)), allocate(count, sizeof(float)),
                     block_new(count, SIDES), block_new(count, SIDES)};
    for (int t = 0; t < volume->frames; t++)
        set_odds(&ballot, t, share);
    return ballot;
}

/* In the first round the shares are 0, and the histograms empty. */
static void cast_votes(const Ballot *ballot)
{
    const Volume *volume = ballot->volume;
    float areas[COLOUR_BINS][SIDES] = {0};
    for (int i = 0; i < volume->count; i++) {
        const float *shares = block_row(&ballot->shares, i);
        areas[volume->colour_bins[i]][shares[FIGURE] > shares[GROUND]] +=
            (shares[FIGURE] + shares[GROUND]) * volume->shapes[i].area;
    }
    for (int i = 0; i < volume->count; i++) {
        const float *area = areas[volume->colour_bins[i]];
        float odds =
            ballot->odds[i] * (area[FIGURE] + COLOUR_PRIOR) / (area[GROUND] + COLOUR_PRIOR);
        block_row(&ballot->votes, i)[GROUND] = 1 / (1 + odds);
        block_row(&ballot->votes, i)[FIGURE] = odds / (1 + odds);
    }
}

static int *label_figures(const Volume *volume, const Block *shares)
{
    int *labels = allocate(volume->count, sizeof *labels);
    for (int i = 0; i < volume->count; i++)
        labels[i] = block_best(shares, i, SIDES);
    float *sizes = volume_sizes(volume, labels, volume_split_parts(volume, labels));
    float least = SMALLEST_SHARE * volume_voxels(volume);
    for (int i = 0; i < volume->count; i++)
        labels[i] = block_best(shares, i, SIDES) && sizes[labels[i]] >= least ? labels[i] + 1 : 0;
    free(sizes);
    return labels;
}

/* Uses up the ballot. The ground's label is 0. */
static int *elect_figures(Ballot *ballot)
{
    for (int round = 0; round < ROUNDS; round++) {
        cast_votes(ballot);
        blocks()->smooth(&ballot->volume->conductances, ballot->anchors, &ballot->votes, SWEEPS,
                         &ballot->shares);
    }
    int *labels = label_figures(ballot->volume, &ballot->shares);
    block_free(&ballot->votes);
    block_free(&ballot->shares);
    free(ballot->odds);
    free(ballot->anchors);
    return labels;
}

int *segment_figures(const Volume *volume)
{
    Ballot ballot = ballot_new(volume, 0.15F);
    return elect_figures(&ballot);
}

/* 1 at the picture's centre, and 0 at its edge. */
static float centrality(const Volume *volume, int atom)
{
    float x = (volume->shapes[atom].x + 0.5F) / (float)volume->width;
    float y = (volume->shapes[atom].y + 0.5F) / (float)volume->height;
    return 16 * x * (1 - x) * y * (1 - y);
}

static void favour_centre(const Ballot *ballot)
{
    const float neutral_place = 0.8F, neutral_colour = 0.55F, most_favour = 2;
    const Volume *volume = ballot->volume;
    float areas[COLOUR_BINS] = {0}, central_areas[COLOUR_BINS] = {0};
    for (int i = 0; i < volume->count; i++) {
        areas[volume->colour_bins[i]] += volume->shapes[i].area;
        central_areas[volume->colour_bins[i]] += volume->shapes[i].area * centrality(volume, i);
    }
    for (int i = 0; i < volume->count; i++) {
        int bin = volume->colour_bins[i];
        float colour = central_areas[bin] / areas[bin] / neutral_colour;
        float favour = centrality(volume, i) / neutral_place * colour * colour;
        ballot->odds[i] *= MIN(favour * favour, most_favour);
    }
}

/* The figure with the most central voxels stays, with any that has over half as many. */
int *segment_subject(const Volume *volume)
{
    Ballot ballot = ballot_new(volume, 0.3F);
    favour_centre(&ballot);
    int *labels = elect_figures(&ballot);
    float *merits = allocate(volume->count + 1, sizeof *merits), most = 0;
    for (int i = 0; i < volume->count; i++) {
        merits[labels[i]] += labels[i] ? volume->shapes[i].area * centrality(volume, i) : 0;
        most = MAX(most, merits[labels[i]]);
    }
    for (int i = 0; i < volume->count; i++)
        labels[i] = 2 * merits[labels[i]] > most;
    free(merits);
    return labels;
}
