#include "vseg/graph/links.h"

#include "base/linear.h"
#include "base/memory.h"

static int *find_slot(const Links *links, int a, int b)
{
    uint64_t key = ((uint64_t)(uint32_t)a << 32 | (uint32_t)b) * 0x9e3779b97f4a7c15U;
    for (uint32_t at = (uint32_t)(key >> 32 ^ key >> 52);; at++) {
        int *slot = &links->slots[at & (uint32_t)(links->slot_count - 1)];
        if (!*slot || (links->items[*slot - 1].a == a && links->items[*slot - 1].b == b))
            return slot;
    }
}

static void enlarge(Links *links)
{
    free(links->slots);
    links->slot_count = MAX(4 * links->slot_count, 512);
    links->slots = allocate(links->slot_count, sizeof *links->slots);
    links->items = reallocate(links->items, links->slot_count / 2, sizeof *links->items);
    for (int i = 0; i < links->count; i++)
        *find_slot(links, links->items[i].a, links->items[i].b) = i + 1;
}

int links_index(Links *links, int a, int b)
{
    if (2 * links->count >= links->slot_count)
        enlarge(links);
    int *slot = find_slot(links, a, b);
    if (!*slot) {
        links->items[links->count++] = (Link){.a = a, .b = b};
        *slot = links->count;
    }
    return *slot - 1;
}

int links_add(Links *links, int a, int b, float weight, float sum)
{
    int index = links_index(links, MIN(a, b), MAX(a, b));
    links->items[index].weight += weight;
    links->items[index].sum += sum;
    return index;
}

int links_find(const Links *links, int a, int b)
{
    return *find_slot(links, MIN(a, b), MAX(a, b)) - 1;
}

void links_free(Links *links)
{
    free(links->items);
    free(links->slots);
    *links = (Links){0};
}

int labels_compact(int *labels, int count)
{
    Links seen = {0};
    for (int i = 0; i < count; i++)
        if (labels[i] >= 0)
            labels[i] = links_index(&seen, labels[i], 0);
    int distinct = seen.count;
    links_free(&seen);
    return distinct;
}
