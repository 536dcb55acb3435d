/* Boundary-based image segmentation, after Arbelaez, Maire, Fowlkes and Malik (2011).
 *
 * The watershed's arcs are the borders between atoms. An arc's strength is the mean, along it, of
 * the gradient whose direction is nearest the arc's normal: a strong edge does not lend strength to
 * the arcs that merely touch it. Merging across the weakest boundary, again and again, gives the
 * ultrametric hierarchy, and the member is its level with REGIONS regions. */
#include "vseg/pool/members.h"

#include "base/memory.h"
#include "vseg/graph/merge.h"

enum { REGIONS = 50 };

typedef struct {
    float strength[ORIENTATIONS];
    float normal_x, normal_y; /* added over the arc, from its first atom to its second */
} Arc;

typedef struct {
    const Gradients *gradients;
    Links links;
    Arc *arcs;
} Arcs;

static void add_crack(Arcs *arcs, int own, int other, int x, int y, int dx, int dy)
{
    Arc *arc = &arcs->arcs[links_add(&arcs->links, own, other, 1, 0)];
    for (int o = 0; o < ORIENTATIONS; o++)
        arc->strength[o] += plane_row(&arcs->gradients->across[o], y)[x];
    arc->normal_x += (float)(own < other ? dx : -dx);
    arc->normal_y += (float)(own < other ? dy : -dy);
}

static int orientation_of(const Arc *arc)
{
    const float tan_eighth = 0.4142F;
    float x = fabsf(arc->normal_x), y = fabsf(arc->normal_y);
    if (y <= tan_eighth * x)
        return 0;
    if (x <= tan_eighth * y)
        return 2;
    return arc->normal_x * arc->normal_y > 0 ? 1 : 3;
}

int *segment_contours(const Atoms *atoms, const Gradients *gradients)
{
    Arcs arcs = {gradients, .arcs = allocate(atoms->borders.count, sizeof(Arc))};
    int width = atoms->map.width, count = atoms->count;
    for (int y = 0; y < atoms->map.height; y++) {
        const uint16_t *row = atoms->map.u16 + (size_t)y * width;
        for (int x = 0; x < width; x++) {
            if (x > 0 && row[x] != row[x - 1])
                add_crack(&arcs, row[x], row[x - 1], x, y, 1, 0);
            if (y > 0 && row[x] != row[x - width])
                add_crack(&arcs, row[x], row[x - width], x, y, 0, 1);
        }
    }
    for (int i = 0; i < arcs.links.count; i++)
        arcs.links.items[i].sum = arcs.arcs[i].strength[orientation_of(&arcs.arcs[i])];
    free(arcs.arcs);
    float *sizes = allocate(count, sizeof *sizes);
    for (int i = 0; i < count; i++)
        sizes[i] = atoms->shapes[i].area;
    float small = (float)raster_pixels(&atoms->map) / (4 * REGIONS);
    return merge_regions(&arcs.links, sizes, &count, (MergeRule){1, REGIONS, .small = small});
}
