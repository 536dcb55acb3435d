/* Voxel i has an edge of weight alpha_k to its segment in each member k. Two segments S, T of one
 * member that touch, in a frame or along the flow, have an edge of weight
 *
 *     alpha_k REACH contact(S, T) exp(-sum_c beta_c d_c(S, T)),
 *
 * where d_c compares their means of cue c, frame by frame. Voxels with the same segments have the
 * same edges. With P the matrix that puts them in groups, the reduced graph is P' W P: a group I
 * has edges of weight |I| alpha_k. Every cut and volume stays as it was, and so does every
 * eigenpair of D^-1 W but those of eigenvalue 0. */
#include "vseg/ensemble/graph.h"

#include "base/linear.h"
#include "base/memory.h"

/* A pixel of contact between like segments binds them as firmly as this many shared voxels. */
#define REACH 4.0F

/* The unit of each cue's distance: in Lab, and in pixels at the working size. */
static const float cue_units[CUE_COUNT] = {20, 2, 1};

/* The part of a segment that lies in one frame. */
typedef struct {
    Cues cues;
    float area;
    int node;
} Slice;

/* Groups within frames, of which every member's slices are made. */
typedef struct {
    int count, *atom_of; /* one of each one's atoms */
    Slice *sums;
    Links contacts;
} Pieces;

static int label_of(const Volume *volume, Frame *const *frames, int member, int atom)
{
    int t = volume->frame_of[atom];
    return frame_member(frames[t], member)[atom - volume->first[t]];
}

/* Renumbers labels by their pairs with other labels. Neighbours often repeat a pair. */
static void intersect(int *labels, const int *others, int count, Links *pairs)
{
    for (int i = 0, own = -1, other = -1, pair = 0; i < count; i++) {
        if (labels[i] != own || others[i] != other)
            pair = links_index(pairs, own = labels[i], other = others[i]);
        labels[i] = pair;
    }
}

Graph graph_new(const Volume *volume, Frame *const *frames, int members)
{
    int *group_of = allocate(volume->count, sizeof *group_of);
    for (int k = members - 1; k >= 0; k--) {
        Links pairs = {0};
        for (int t = 0; t < volume->frames; t++)
            intersect(group_of + volume->first[t], frame_member(frames[t], k),
                      frames[t]->atoms.count, &pairs);
        links_free(&pairs);
    }
    return graph_of_groups(volume, frames, members, group_of);
}

static Pieces pieces_new(const Volume *volume, const int *group_of)
{
    int *piece_of = allocate(volume->count, sizeof *piece_of);
    Links pairs = {0};
    for (int i = 0; i < volume->count; i++)
        piece_of[i] = links_index(&pairs, group_of[i], volume->frame_of[i]);
    Pieces pieces = {
        pairs.count, allocate(pairs.count, sizeof(int)), allocate(pairs.count, sizeof(Slice)), {0}};
    for (int i = 0; i < volume->count; i++) {
        pieces.atom_of[piece_of[i]] = i;
        cues_add(&pieces.sums[piece_of[i]].cues, &volume->cues[i], volume->shapes[i].area);
        pieces.sums[piece_of[i]].area += volume->shapes[i].area;
    }
    for (Slice *sum = pieces.sums; sum < pieces.sums + pieces.count; sum++)
        cues_finish(&sum->cues, sum->area);
    for (int i = 0; i < volume->link_count; i++) {
        Link link = volume->links[i];
        if (piece_of[link.a] != piece_of[link.b])
            links_add(&pieces.contacts, piece_of[link.a], piece_of[link.b], link.weight,
                      i < volume->border_count ? link.weight : 0);
    }
    links_free(&pairs);
    free(piece_of);
    return pieces;
}

static Edge *add_edge(Graph *graph, int a, int b, int member, float size)
{
    graph->edges = grow(graph->edges, graph->edge_count, sizeof *graph->edges);
    graph->edges[graph->edge_count] = (Edge){a, b, member, size, {0}};
    return &graph->edges[graph->edge_count++];
}

static void add_segments(Graph *graph, const Volume *volume, Frame *const *frames,
                         const Pieces *pieces, int member)
{
    Links labels = {0};
    for (int p = 0; p < pieces->count; p++) {
        int label = label_of(volume, frames, member, pieces->atom_of[p]);
        graph_segments(graph, graph->group_of[pieces->atom_of[p]])[member] =
            label ? graph->nodes + links_index(&labels, label, 0) : -1;
    }
    graph->nodes += labels.count;
    links_free(&labels);
    for (int g = 0; g < graph->groups; g++)
        if (graph_segments(graph, g)[member] >= 0)
            add_edge(graph, g, graph_segments(graph, g)[member], member, graph->sizes[g]);
}

/* Sets each piece's slice. */
static Slice *slices_new(const Graph *graph, const Volume *volume, const Pieces *pieces, int member,
                         int *slice_of)
{
    Slice *slices = allocate(pieces->count, sizeof *slices);
    Links pairs = {0};
    for (int p = 0; p < pieces->count; p++) {
        int atom = pieces->atom_of[p], node = graph_segments(graph, graph->group_of[atom])[member];
        Slice *slice = &slices[slice_of[p] = links_index(&pairs, node, volume->frame_of[atom])];
        cues_add(&slice->cues, &pieces->sums[p].cues, pieces->sums[p].area);
        slice->area += pieces->sums[p].area;
        slice->node = node;
    }
    for (int i = 0; i < pairs.count; i++)
        cues_finish(&slices[i].cues, slices[i].area);
    links_free(&pairs);
    return slices;
}

static void add_contact(Graph *graph, int member, const Slice *a, const Slice *b, float contact)
{
    int index = graph->alpha_count + links_add(&graph->neighbours, a->node, b->node, contact, 0);
    if (index == graph->edge_count)
        add_edge(graph, a->node, b->node, member, 0);
    Edge *edge = &graph->edges[index];
    edge->size += REACH * contact;
    for (Cue cue = 0; cue < CUE_COUNT; cue++) {
        float distance = cue_distance(&a->cues, &b->cues, cue) / cue_units[cue];
        edge->distance[cue] += (distance - edge->distance[cue]) * REACH * contact / edge->size;
    }
}

static void add_beta_edges(Graph *graph, const Volume *volume, const Pieces *pieces, int member)
{
    int *slice_of = allocate(pieces->count, sizeof *slice_of);
    Slice *slices = slices_new(graph, volume, pieces, member, slice_of);
    const Link *first = pieces->contacts.items;
    for (const Link *link = first; link < links_end(&pieces->contacts); link++) {
        const Slice *a = &slices[slice_of[link->a]], *b = &slices[slice_of[link->b]];
        if (a->node != b->node && a->node >= 0 && b->node >= 0)
            add_contact(graph, member, a, b, link->weight);
    }
    free(slices);
    free(slice_of);
}

Graph graph_of_groups(const Volume *volume, Frame *const *frames, int members, int *group_of)
{
    Graph graph = {members, .group_of = group_of};
    for (int i = 0; i < volume->count; i++)
        graph.groups = graph.nodes = MAX(graph.groups, group_of[i] + 1);
    graph.sizes = volume_sizes(volume, group_of, graph.groups);
    graph.segment_of = allocate((size_t)graph.groups * members, sizeof *graph.segment_of);
    Pieces pieces = pieces_new(volume, group_of);
    for (int k = 0; k < members; k++)
        add_segments(&graph, volume, frames, &pieces, k);
    graph.alpha_count = graph.edge_count;
    for (int k = 0; k < members; k++)
        add_beta_edges(&graph, volume, &pieces, k);
    for (int i = 0; i < pieces.contacts.count; i++) {
        Link link = pieces.contacts.items[i];
        int a = group_of[pieces.atom_of[link.a]], b = group_of[pieces.atom_of[link.b]];
        if (a != b)
            links_add(&graph.contacts, a, b, link.weight, link.sum);
    }
    free(pieces.atom_of);
    free(pieces.sums);
    links_free(&pieces.contacts);
    return graph;
}

void graph_free(Graph *graph)
{
    free(graph->group_of);
    free(graph->sizes);
    free(graph->segment_of);
    free(graph->edges);
    links_free(&graph->neighbours);
    links_free(&graph->contacts);
    *graph = (Graph){0};
}

float edge_likeness(const Edge *edge, const Weights *weights)
{
    float exponent = 0;
    for (Cue cue = 0; cue < CUE_COUNT; cue++)
        exponent += (float)weights->beta[cue] * edge->distance[cue];
    return expf(-MIN(exponent, 40));
}

Link *graph_weigh(const Graph *graph, const Weights *weights)
{
    Link *links = allocate_pixels(graph->edge_count, sizeof *links);
    for (int i = 0; i < graph->edge_count; i++) {
        const Edge *edge = &graph->edges[i];
        float weight = (float)weights->alpha[edge->member] * edge->size;
        links[i] =
            (Link){edge->a, edge->b,
                   i < graph->alpha_count ? weight : weight * edge_likeness(edge, weights), 0};
    }
    return links;
}
