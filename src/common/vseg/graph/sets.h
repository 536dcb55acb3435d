/* Disjoint sets, as an array of parents. To join two sets, make one root the other's parent. */
#pragma once

#include "base/memory.h"

static inline int *sets_new(int count)
{
    int *parents = allocate(count, sizeof *parents);
    for (int i = 0; i < count; i++)
        parents[i] = i;
    return parents;
}

static inline int set_of(int *parents, int item)
{
    while (parents[item] != item)
        item = parents[item] = parents[parents[item]];
    return item;
}

static inline void sets_join(int *parents, int a, int b)
{
    a = set_of(parents, a);
    b = set_of(parents, b);
    parents[a > b ? a : b] = a > b ? b : a;
}

/* Replaces each parent by the number of its set, from 0, and gives the number of sets. */
static inline int sets_to_labels(int *parents, int count)
{
    int *numbers = allocate(count, sizeof *numbers), sets = 0;
    for (int i = 0; i < count; i++) {
        parents[i] = set_of(parents, i);
        if (parents[i] == i)
            numbers[i] = sets++;
    }
    for (int i = 0; i < count; i++)
        parents[i] = numbers[parents[i]];
    free(numbers);
    return sets;
}
