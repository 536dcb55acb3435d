/* Average linkage on a graph of neighbours. When two regions join, their boundaries with a third
 * become one, whose strength is the mean over both. Strengths wait in a heap, where an entry that
 * is out of date is dropped or renewed when it comes to the top. */
#include "vseg/graph/merge.h"

#include "base/linear.h"
#include "vseg/graph/sets.h"

typedef struct {
    float strength;
    int link;
} Entry;

typedef struct {
    int link, next; /* next is 0 at the end of a list */
} Listing;

typedef struct {
    Links *links; /* a link that no longer exists has weight 0 */
    float *sizes, small;
    int *parents, *lists, *degrees;
    Listing *listings;
    Entry *heap;
    int listing_count, heap_count;
} Merger;

static float strength_of(const Merger *merger, const Link *link)
{
    float smaller = MIN(merger->sizes[link->a], merger->sizes[link->b]);
    return link->sum / link->weight * (smaller < merger->small ? smaller / merger->small : 1);
}

static void push(Merger *merger, int link)
{
    Entry entry = {strength_of(merger, &merger->links->items[link]), link};
    Entry *heap = merger->heap = grow(merger->heap, merger->heap_count, sizeof *heap);
    int at = merger->heap_count++;
    for (; at > 0 && heap[(at - 1) / 2].strength > entry.strength; at = (at - 1) / 2)
        heap[at] = heap[(at - 1) / 2];
    heap[at] = entry;
}

static Entry pop(Merger *merger)
{
    Entry *heap = merger->heap, top = heap[0], last = heap[--merger->heap_count];
    int at = 0;
    for (int child = 1; child < merger->heap_count; at = child, child = 2 * at + 1) {
        child += child + 1 < merger->heap_count && heap[child + 1].strength < heap[child].strength;
        if (heap[child].strength >= last.strength)
            break;
        heap[at] = heap[child];
    }
    heap[at] = last;
    return top;
}

static void enlist(Merger *merger, int region, int link)
{
    merger->listings = grow(merger->listings, merger->listing_count, sizeof *merger->listings);
    merger->listings[merger->listing_count] = (Listing){link, merger->lists[region]};
    merger->lists[region] = ++merger->listing_count;
    merger->degrees[region]++;
}

static void absorb(Merger *merger, int kept, int gone)
{
    Links *links = merger->links;
    merger->parents[gone] = kept;
    merger->sizes[kept] += merger->sizes[gone];
    for (int at = merger->lists[gone]; at; at = merger->listings[at - 1].next) {
        Link *stored = &links->items[merger->listings[at - 1].link], old = *stored;
        int other = old.a + old.b - gone, known = links->count;
        stored->weight = 0;
        if (old.weight <= 0 || other == kept)
            continue;
        int link = links_add(links, kept, other, old.weight, old.sum);
        if (link == known) {
            enlist(merger, kept, link);
            enlist(merger, other, link);
        }
        push(merger, link);
    }
}

static void merge_all(Merger *merger, int count, MergeRule rule)
{
    while (merger->heap_count > 0 && count > rule.fewest) {
        Entry entry = pop(merger);
        Link link = merger->links->items[entry.link];
        if (link.weight <= 0)
            continue;
        if (strength_of(merger, &link) > entry.strength) {
            push(merger, entry.link);
            continue;
        }
        bool stays = entry.strength >= rule.threshold ||
                     (count == 2 && rule.last > 0 && entry.strength >= rule.last);
        if (stays && (!rule.most || count <= rule.most))
            return;
        int kept = merger->degrees[link.a] >= merger->degrees[link.b] ? link.a : link.b;
        absorb(merger, kept, link.a + link.b - kept);
        count--;
    }
}

int *merge_regions(Links *links, float *sizes, int *count, MergeRule rule)
{
    Merger merger = {.links = links,
                     .small = rule.small,
                     .parents = sets_new(*count),
                     .lists = allocate(*count, sizeof(int)),
                     .degrees = allocate(*count, sizeof(int))};
    merger.sizes = sizes;
    for (int i = 0; i < links->count; i++) {
        enlist(&merger, links->items[i].a, i);
        enlist(&merger, links->items[i].b, i);
        if (links->items[i].weight > 0)
            push(&merger, i);
    }
    merge_all(&merger, *count, rule);
    *count = sets_to_labels(merger.parents, *count);
    free(merger.lists);
    free(merger.degrees);
    free(merger.listings);
    free(merger.heap);
    links_free(links);
    free(sizes);
    return merger.parents;
}
