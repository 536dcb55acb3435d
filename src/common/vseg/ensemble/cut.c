/* A normalised cut prefers parts of like volume, so it splits a large background. It is therefore
 * asked for too many clusters, and their connected parts are merged again. Where two groups touch,
 * the boundary's strength is the members' vote,
 *
 *     sum_k alpha_k (1 - likeness_k) / sum_k alpha_k,
 *
 * where likeness_k is 1 within one of member k's segments, that of the beta edge between two, and 0
 * at the rim of what the member labels in a frame. A member that labels neither side has no vote.
 * Merging stops at boundaries whose mean strength reaches the threshold, which sets the number of
 * segments. So that a high threshold does not leave a lone object unfound, the last one needs less.
 */
#include "vseg/ensemble/cut.h"

#include "base/linear.h"
#include "vseg/ensemble/kmeans.h"
#include "vseg/ensemble/polish.h"
#include "vseg/folder.h"
#include "vseg/graph/merge.h"
#include "vseg/graph/sets.h"

enum { VECTORS = 9, CLUSTERS = 128 };
#define LAST_THRESHOLD 0.2F
#define SMALL_SHARE 0.01F    /* of the volume */
#define CONTACT_IN_TIME 0.2F /* the flow errs, so it shows a boundary less surely */
#define TOLERANCE 0.2

static int vectors_for(CutRule rule)
{
    return rule.plain && rule.segments ? rule.segments : MAX(VECTORS, rule.segments);
}

Spectrum cut_spectrum(const Graph *graph, const Link *links, CutRule rule)
{
    return spectrum_new(graph->nodes, links, graph->edge_count, vectors_for(rule), TOLERANCE);
}

/* Its weight is the voters' and its sum their votes, each times the contact. */
static Link vote_on(const Graph *graph, const Weights *weights, Link contact)
{
    const int *a = graph_segments(graph, contact.a), *b = graph_segments(graph, contact.b);
    float in_frames = contact.sum, all = in_frames + CONTACT_IN_TIME * (contact.weight - in_frames);
    Link vote = {.weight = 1e-9F * all};
    for (int k = 0; k < graph->members; k++) {
        float likeness = a[k] == b[k], length = a[k] >= 0 || b[k] >= 0 ? in_frames : 0;
        if (a[k] >= 0 && b[k] >= 0) {
            length = all;
            if (a[k] != b[k] && !weights->sure[k])
                likeness = edge_likeness(graph_beta_edge(graph, a[k], b[k]), weights);
        }
        vote.weight += (float)weights->alpha[k] * length;
        vote.sum += (float)weights->alpha[k] * length * (1 - likeness);
    }
    return vote;
}

static int *connected_parts(const Graph *graph, const int *clusters, int *count)
{
    const Link *first = graph->contacts.items;
    int *parts = sets_new(graph->groups);
    for (const Link *link = first; link < links_end(&graph->contacts); link++)
        if (clusters[link->a] == clusters[link->b])
            sets_join(parts, link->a, link->b);
    *count = sets_to_labels(parts, graph->groups);
    return parts;
}

/* Replaces each group's cluster by its segment, and gives the number of segments. */
static int merge_clusters(const Graph *graph, const Weights *weights, int *clusters, MergeRule rule)
{
    const Link *first = graph->contacts.items;
    int count, *parts = connected_parts(graph, clusters, &count);
    float *sizes = allocate(count, sizeof *sizes);
    Links boundaries = {0};
    for (int g = 0; g < graph->groups; g++)
        sizes[parts[g]] += graph->sizes[g];
    for (const Link *link = first; link < links_end(&graph->contacts); link++) {
        if (parts[link->a] == parts[link->b])
            continue;
        Link vote = vote_on(graph, weights, *link);
        links_add(&boundaries, parts[link->a], parts[link->b], vote.weight, vote.sum);
    }
    int *merged = merge_regions(&boundaries, sizes, &count, rule);
    for (int g = 0; g < graph->groups; g++)
        clusters[g] = merged[parts[g]];
    free(parts);
    free(merged);
    return count;
}

int *cut_graph(const Volume *volume, const Graph *graph, const Weights *weights,
               const Spectrum *spectrum, CutRule rule)
{
    int vectors = vectors_for(rule), count = rule.plain ? vectors : MAX(CLUSTERS, rule.segments);
    int *clusters = cluster_directions(&spectrum->vectors, graph->sizes, graph->groups, vectors,
                                       count, rule.seed);
    MergeRule merging = {(float)weights->threshold, rule.segments ? rule.segments : MAX_SEGMENTS,
                         rule.segments, SMALL_SHARE * volume_voxels(volume), LAST_THRESHOLD};
    if (!rule.plain)
        count = merge_clusters(graph, weights, clusters, merging);
    int *labels = allocate(volume->count, sizeof *labels);
    for (int i = 0; i < volume->count; i++)
        labels[i] = clusters[graph->group_of[i]];
    if (!rule.plain)
        polish_segments(volume, labels, count);
    for (int i = 0; i < volume->count; i++)
        labels[i]++;
    free(clusters);
    return labels;
}

void segment_window(const Window *window, const Volume *volume, int members, const Weights *weights,
                    CutRule rule, int *last_label)
{
    Graph graph = graph_new(volume, window->frames, members);
    Link *links = graph_weigh(&graph, weights);
    Spectrum spectrum = cut_spectrum(&graph, links, rule);
    free(links);
    int *labels = cut_graph(volume, &graph, weights, &spectrum, rule), *stored[WINDOW_FRAMES];
    spectrum_free(&spectrum);
    graph_free(&graph);
    for (int t = 0; t < window->count; t++)
        stored[t] = window->frames[t]->segments;
    window_carry(window, volume, labels, stored, last_label, VOID_LABEL - 1);
    free(labels);
}
