/* Motion segmentation from long-term point trajectories, after Ochs, Malik and Brox (2014).
 *
 * Two tracks belong together unless, at some time in their common life, they move apart. Their
 * distance is therefore the largest difference of their velocities, each taken over SPAN frames
 * without the camera's motion and measured against that time's noise. Tracks that pass near each
 * other are linked, and average linkage clusters them. For layers, the difference of their mean
 * depths joins the distance.
 *
 * To make the result dense, each cluster's points anchor its label, and the labels spread through
 * the volume as far as the image's edges let them. */
#include "vseg/pool/members.h"

#include "base/linear.h"
#include "base/memory.h"
#include "vseg/graph/merge.h"

#include <string.h>

enum { SHORTEST = 3, LINK_INTERVAL = 3, CELL = 2 * TRACK_SPACING, MAX_CLUSTERS = BLOCK_UNIT };
enum { SPAN = 8, SWEEPS = 6 };
#define APART 0.6F         /* clusters at this mean distance stay apart */
#define SMALL_SHARE 0.002F /* of all the points */
#define LAYERS_MOTION 0.3F /* what motion counts for beside depth */
#define ANCHOR 20.0F

typedef struct {
    int start, end; /* frames: it lives from the first until before the second */
    int path;       /* the index of its first step */
} Track;

/* A track's place after each frame, as the sum of its motions less the camera's. */
typedef struct {
    float x, y;
    float depth, trust; /* sums too: of depth times its trust, and of the trust */
} Step;

typedef struct {
    const Volume *volume;
    const TrackPoints *const *frames;
    bool with_depth;
    int **track_of; /* by frame and point */
    Track *tracks;
    int count;
    Step *steps;
    float *tolerances; /* of motion, by frame */
    float depth_tolerance;
} Tracks;

static void number_tracks(Tracks *set)
{
    size_t points = 0;
    for (int t = 0; t < set->volume->frames; t++)
        points += set->frames[t]->count;
    set->tracks = allocate(points, sizeof *set->tracks);
    for (int t = 0; t < set->volume->frames; t++) {
        set->track_of[t] = allocate(set->frames[t]->count, sizeof(int));
        for (int i = 0; i < set->frames[t]->count; i++) {
            int previous = t ? set->frames[t]->items[i].previous : -1;
            if (previous < 0)
                set->tracks[set->count++] = (Track){.start = t};
            set->track_of[t][i] = previous < 0 ? set->count - 1 : set->track_of[t - 1][previous];
            set->tracks[set->track_of[t][i]].end = t + 1;
        }
    }
}

static Step *step_at(const Tracks *set, int track, int frame)
{
    return &set->steps[set->tracks[track].path + frame - set->tracks[track].start];
}

static void trace_paths(Tracks *set)
{
    int total = 0;
    for (Track *track = set->tracks; track < set->tracks + set->count; track++) {
        track->path = total;
        total += track->end - track->start + 1;
    }
    set->depth_tolerance =
        1.5F * volume_quantile(set->volume, set->volume->frames / 2, CUE_DEPTH, 0.5F) + 0.5F;
    set->steps = allocate(total, sizeof *set->steps);
    for (int t = 0; t < set->volume->frames; t++) {
        set->tolerances[t] = 2 * volume_quantile(set->volume, t, CUE_MOTION, 0.5F) + 0.3F;
        for (int i = 0; i < set->frames[t]->count; i++) {
            int atom = set->volume->first[t] + set->frames[t]->items[i].atom;
            const Cues *cues = &set->volume->cues[atom];
            Step *step = step_at(set, set->track_of[t][i], t);
            step[1] = (Step){step->x + cues->motion[0], step->y + cues->motion[1],
                             step->depth + cues->depth * cues->depth_trust,
                             step->trust + cues->depth_trust};
        }
    }
}

static bool is_long(const Tracks *set, int track)
{
    return set->tracks[track].end - set->tracks[track].start >= MIN(SHORTEST, set->volume->frames);
}

static float mean_depth(const Tracks *set, int track, int start, int end)
{
    const Step *first = step_at(set, track, start), *last = step_at(set, track, end);
    return (last->depth - first->depth) / (last->trust - first->trust + 1e-3F);
}

/* From 0 to 1; a half where the velocities differ by the tolerance. */
static float track_distance(const Tracks *set, int a, int b)
{
    int start = MAX(set->tracks[a].start, set->tracks[b].start);
    int end = MIN(set->tracks[a].end, set->tracks[b].end), span = MIN(SPAN, end - start);
    const Step *p = step_at(set, a, start), *q = step_at(set, b, start);
    float most = 0;
    for (int t = start; t + span <= end; t++, p++, q++) {
        float dx = p[span].x - p->x - (q[span].x - q->x),
              dy = p[span].y - p->y - (q[span].y - q->y);
        float allowed = (float)span * set->tolerances[t];
        most = MAX(most, (dx * dx + dy * dy) / (allowed * allowed));
    }
    if (set->with_depth) {
        float apart = (mean_depth(set, a, start, end) - mean_depth(set, b, start, end)) /
                      set->depth_tolerance;
        most = most * LAYERS_MOTION + apart * apart;
    }
    return most / (1 + most);
}

static void link_pair(const Tracks *set, int a, int b, Links *links)
{
    int known = links->count, index = links_add(links, a, b, 1, 0);
    Link *link = &links->items[index];
    link->sum += index == known ? track_distance(set, a, b) : link->sum / (link->weight - 1);
}

/* Links each point to the earlier ones within CELL pixels, which lists by cell bring to hand. */
static void link_frame(const Tracks *set, int frame, Links *links)
{
    const TrackPoints *points = set->frames[frame];
    int columns = set->volume->width / CELL + 3, rows = set->volume->height / CELL + 3;
    int *lists = allocate((size_t)columns * rows, sizeof *lists);
    int *next = allocate(points->count, sizeof *next), *track_of = set->track_of[frame];
    for (int i = 0; i < points->count; i++) {
        TrackPoint point = points->items[i];
        int cell = ((int)point.y / CELL + 1) * columns + (int)point.x / CELL + 1;
        if (!is_long(set, track_of[i]))
            continue;
        for (int k = 0; k < 9; k++)
            for (int at = lists[cell + (k / 3 - 1) * columns + k % 3 - 1]; at; at = next[at - 1])
                if (length_of(point.x - points->items[at - 1].x,
                              point.y - points->items[at - 1].y) < CELL)
                    link_pair(set, track_of[i], track_of[at - 1], links);
        next[i] = lists[cell];
        lists[cell] = i + 1;
    }
    free(lists);
    free(next);
}

/* Numbers the largest clusters from 0, and gives the others -1. */
static void keep_largest(const Tracks *set, int *cluster_of, int clusters, float least)
{
    float *sizes = allocate(clusters, sizeof *sizes);
    int *ranks = allocate(clusters, sizeof *ranks);
    for (int i = 0; i < set->count; i++)
        sizes[cluster_of[i]] += (float)(set->tracks[i].end - set->tracks[i].start);
    for (int rank = 1; rank <= MAX_CLUSTERS; rank++) {
        int largest = 0;
        for (int i = 1; i < clusters; i++)
            largest = sizes[i] > sizes[largest] ? i : largest;
        ranks[largest] = sizes[largest] >= least ? rank : ranks[largest];
        sizes[largest] = 0;
    }
    for (int i = 0; i < set->count; i++)
        cluster_of[i] = ranks[cluster_of[i]] - 1;
    free(sizes);
    free(ranks);
}

static int *cluster_tracks(const Tracks *set)
{
    Links links = {0};
    for (int t = MIN(1, set->volume->frames - 1); t < set->volume->frames; t += LINK_INTERVAL)
        link_frame(set, t, &links);
    float *sizes = allocate(set->count, sizeof *sizes);
    for (int i = 0; i < set->count; i++)
        sizes[i] = (float)(set->tracks[i].end - set->tracks[i].start);
    float points = (float)set->frames[0]->count * (float)set->volume->frames;
    int clusters = set->count;
    MergeRule rule = {.threshold = APART, .small = points * SMALL_SHARE};
    int *cluster_of = merge_regions(&links, sizes, &clusters, rule);
    keep_largest(set, cluster_of, clusters, rule.small);
    return cluster_of;
}

static int *densify(const Tracks *set, const int *cluster_of)
{
    const Volume *volume = set->volume;
    Block seeds = block_new(volume->count, MAX_CLUSTERS),
          shares = block_new(volume->count, MAX_CLUSTERS);
    float *anchors = allocate(volume->count, sizeof *anchors);
    for (int t = 0; t < volume->frames; t++) {
        for (int i = 0; i < set->frames[t]->count; i++) {
            int cluster = cluster_of[set->track_of[t][i]];
            int atom = volume->first[t] + set->frames[t]->items[i].atom;
            if (cluster >= 0) {
                block_row(&seeds, atom)[cluster] = 1;
                anchors[atom] = ANCHOR;
            }
        }
    }
    blocks()->smooth(&volume->conductances, anchors, &seeds, SWEEPS, &shares);
    int *labels = allocate(volume->count, sizeof *labels);
    for (int i = 0; i < volume->count; i++)
        labels[i] = block_best(&shares, i, MAX_CLUSTERS);
    block_free(&seeds);
    block_free(&shares);
    free(anchors);
    return labels;
}

int *segment_trajectories(const Volume *volume, const TrackPoints *const *frames, bool with_depth)
{
    Tracks set = {volume, frames, with_depth, .track_of = allocate(volume->frames, sizeof(int *)),
                  .tolerances = allocate(volume->frames, sizeof(float))};
    number_tracks(&set);
    trace_paths(&set);
    int *cluster_of = cluster_tracks(&set), *labels = densify(&set, cluster_of);
    for (int t = 0; t < volume->frames; t++)
        free(set.track_of[t]);
    free((void *)set.track_of);
    free(set.tracks);
    free(set.steps);
    free(set.tolerances);
    free(cluster_of);
    return labels;
}
