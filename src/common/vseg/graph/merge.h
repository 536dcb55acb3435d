/* Agglomeration: joins the two regions with the weakest boundary, again and again. */
#pragma once

#include "vseg/graph/links.h"

typedef struct {
    float threshold; /* boundaries this strong stay... */
    int most;        /* ...unless more regions than this remain; 0 sets no limit */
    int fewest;      /* merging stops here in any case */
    float small;     /* a smaller region's boundaries are weakened in proportion to its size */
    float last;      /* if not 0, a boundary this strong also stays between the last two regions */
} MergeRule;

/* A boundary's strength is its link's sum over its weight. Uses up the links and the sizes. Gives
 * each region's new label, from 0, and replaces `count` by the number of labels. */
int *merge_regions(Links *links, float *sizes, int *count, MergeRule rule);
