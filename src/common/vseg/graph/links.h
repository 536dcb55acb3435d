/* A table of weighted links between numbered things, found by their two ends. */
#pragma once

#include <stdint.h>

typedef struct {
    int a, b;
    float weight; /* how much contact there is */
    float sum;    /* of some measure over the contact, for whoever needs one */
} Link;

/* A zeroed table is empty. The items keep the order in which they were first asked for. */
typedef struct {
    Link *items;
    int count;
    int *slots; /* an item's index plus 1 */
    int slot_count;
} Links;

/* The index of the link from a to b, which is made if it is new. */
int links_index(Links *links, int a, int b);
/* Adds to the link between a and b, whichever is named first, and gives its index. */
int links_add(Links *links, int a, int b, float weight, float sum);
/* The index of the link between a and b that links_add() made. */
int links_find(const Links *links, int a, int b);
void links_free(Links *links);

static inline Link *links_end(const Links *links)
{
    return links->count ? links->items + links->count : links->items;
}

/* Renumbers labels from 0 by first appearance, keeps negative ones, and gives their count. */
int labels_compact(int *labels, int count);
