/* Simple linear iterative clustering (Achanta and others, 2012), on any one cue.
 *
 * Centres start on a grid of step S. Each atom goes to the centre, among those of the 3x3 cells
 * around it, with the least (cue distance / compactness)^2 + (distance / S)^2; each centre moves to
 * the mean of its atoms, weighted by area. At the end a cluster's connected parts become segments,
 * and a fragment joins the neighbour that is nearest in the cue. */
#include "vseg/pool/members.h"

#include "base/linear.h"
#include "vseg/graph/merge.h"
#include "vseg/graph/sets.h"

#include <string.h>

enum { CENTRES = 60, ITERATIONS = 5 };

typedef struct {
    Cues cues;
    Shape shape;
} Centre;

typedef struct {
    const Atoms *atoms;
    Cue cue;
    int columns, rows;
    float step;
    Centre *centres;
    int *labels;
} Slic;

static int cell_of(float place, int length, int cells)
{
    return MIN((int)(place * (float)cells / (float)length), cells - 1);
}

static void move_centres(const Slic *slic)
{
    int count = slic->columns * slic->rows;
    memset(slic->centres, 0, count * sizeof *slic->centres);
    for (int i = 0; i < slic->atoms->count; i++) {
        Centre *centre = &slic->centres[slic->labels[i]];
        Shape shape = slic->atoms->shapes[i];
        cues_add(&centre->cues, &slic->atoms->cues[i], shape.area);
        centre->shape.area += shape.area;
        centre->shape.x += shape.area * shape.x;
        centre->shape.y += shape.area * shape.y;
    }
    for (Centre *centre = slic->centres; centre < slic->centres + count; centre++) {
        cues_finish(&centre->cues, centre->shape.area);
        centre->shape.x /= MAX(centre->shape.area, 1);
        centre->shape.y /= MAX(centre->shape.area, 1);
    }
}

static int nearest_centre(const Slic *slic, int atom)
{
    const float compactness[CUE_COUNT] = {12, 1, 0.7F};
    Shape shape = slic->atoms->shapes[atom];
    int column = cell_of(shape.x, slic->atoms->map.width, slic->columns);
    int row = cell_of(shape.y, slic->atoms->map.height, slic->rows), best = slic->labels[atom];
    float least = INFINITY, scale = slic->step / compactness[slic->cue];
    for (int y = MAX(row - 1, 0); y <= MIN(row + 1, slic->rows - 1); y++) {
        for (int x = MAX(column - 1, 0); x <= MIN(column + 1, slic->columns - 1); x++) {
            const Centre *centre = &slic->centres[y * slic->columns + x];
            float apart = scale * cue_distance(&slic->atoms->cues[atom], &centre->cues, slic->cue);
            float dx = shape.x - centre->shape.x, dy = shape.y - centre->shape.y;
            float distance = centre->shape.area > 0 ? apart * apart + dx * dx + dy * dy : INFINITY;
            best = distance < least ? y * slic->columns + x : best;
            least = MIN(distance, least);
        }
    }
    return best;
}

static int *connected_segments(const Slic *slic)
{
    const Atoms *atoms = slic->atoms;
    const Link *first = atoms->borders.items, *end = links_end(&atoms->borders);
    int *parts = sets_new(atoms->count);
    for (const Link *link = first; link < end; link++)
        if (slic->labels[link->a] == slic->labels[link->b])
            sets_join(parts, link->a, link->b);
    int count = sets_to_labels(parts, atoms->count);
    float *sizes = allocate(count, sizeof *sizes);
    for (int i = 0; i < atoms->count; i++)
        sizes[parts[i]] += atoms->shapes[i].area;
    Links links = {0};
    for (const Link *link = first; link < end; link++) {
        float apart = cue_distance(&atoms->cues[link->a], &atoms->cues[link->b], slic->cue);
        if (parts[link->a] != parts[link->b]) /* from 1 to 2: only a fragment's falls below 1 */
            links_add(&links, parts[link->a], parts[link->b], link->weight,
                      link->weight * (1 + apart / (1 + apart)));
    }
    MergeRule fragments = {.threshold = 0.99F, .small = slic->step * slic->step / 4};
    int *merged = merge_regions(&links, sizes, &count, fragments);
    for (int i = 0; i < atoms->count; i++)
        parts[i] = merged[parts[i]];
    free(merged);
    return parts;
}

int *segment_slic(const Atoms *atoms, Cue cue)
{
    int width = atoms->map.width, height = atoms->map.height;
    Slic slic = {atoms, cue, .step = sqrtf((float)width * (float)height / CENTRES)};
    slic.columns = MAX((int)lrintf((float)width / slic.step), 1);
    slic.rows = MAX((int)lrintf((float)height / slic.step), 1);
    slic.centres = allocate((size_t)slic.columns * slic.rows, sizeof *slic.centres);
    slic.labels = allocate(atoms->count, sizeof *slic.labels);
    for (int i = 0; i < atoms->count; i++)
        slic.labels[i] = cell_of(atoms->shapes[i].y, height, slic.rows) * slic.columns +
                         cell_of(atoms->shapes[i].x, width, slic.columns);
    for (int iteration = 0; iteration < ITERATIONS; iteration++) {
        move_centres(&slic);
        for (int i = 0; i < atoms->count; i++)
            slic.labels[i] = nearest_centre(&slic, i);
    }
    int *segments = connected_segments(&slic);
    free(slic.centres);
    free(slic.labels);
    return segments;
}
