/* The gradient in a direction is the Lab distance between the mean colours on a pixel's two sides,
 * added over three scales.
 *
 * The watershed lets each pixel drain to its lowest neighbour, on the finest gradient. A faint
 * egg-box relief is added, so that a plain area falls into cells. A basin that is too small to have
 * a motion of its own then joins the neighbour of the nearest colour. */
#include "vseg/pool/watershed.h"

#include "base/linear.h"
#include "image/filters.h"
#include "vseg/graph/sets.h"

#include <string.h>

enum { SCALES = 3, CELL = 10, JOIN_ROUNDS = 4 };
#define SMALLEST_ATOM 16.0F
#define EGG_BOX_SLOPE 0.3F

static const int normals[ORIENTATIONS][2] = {{1, 0}, {1, 1}, {0, 1}, {-1, 1}};

typedef struct {
    float colour[3], area; /* the colour is a sum */
} Basin;

typedef struct {
    int a, b;
} Crack;

Gradients gradients_new(const Plane lab[3])
{
    Gradients gradients;
    Plane blurred[SCALES][3];
    for (int o = 0; o < ORIENTATIONS; o++)
        gradients.across[o] = plane_zeroed(lab->width, lab->height);
    for (int scale = 0; scale < SCALES; scale++) {
        for (int c = 0; c < 3; c++)
            blurred[scale][c] =
                filters()->blur(scale ? &blurred[scale - 1][c] : &lab[c], 1 << scale);
        for (int o = 0; o < ORIENTATIONS; o++) {
            int reach = o % 2 ? (3 << scale) / 2 : 2 << scale;
            filters()->add_contrast(blurred[scale], reach * normals[o][0], reach * normals[o][1],
                                    1.0F / SCALES, &gradients.across[o]);
        }
    }
    for (int scale = 0; scale < SCALES; scale++)
        planes_free(blurred[scale], 3);
    return gradients;
}

void gradients_free(Gradients *gradients)
{
    planes_free(gradients->across, ORIENTATIONS);
}

static Plane relief_of(const Plane lab[3])
{
    Plane relief = plane_zeroed(lab->width, lab->height);
    for (int y = 0; y < relief.height; y++) {
        float *row = plane_row(&relief, y);
        for (int x = 0; x < relief.width; x++)
            row[x] = EGG_BOX_SLOPE * (float)(abs(x % CELL - CELL / 2) + abs(y % CELL - CELL / 2));
    }
    filters()->add_contrast(lab, 1, 0, 1, &relief);
    filters()->add_contrast(lab, 0, 1, 1, &relief);
    plane_extend(&relief, 1);
    return relief;
}

/* The margin repeats the edge, so it is never lower. */
static int *drain(const Plane *relief)
{
    int width = relief->width, *lowest = allocate((size_t)width * relief->height, sizeof *lowest);
    for (int y = 0; y < relief->height; y++) {
        const float *row = plane_row(relief, y);
#pragma omp simd
        for (int x = 0; x < width; x++) {
            float left = row[x - 1], right = row[x + 1];
            float up = row[x - relief->stride], down = row[x + relief->stride];
            float sideways = MIN(left, right), upright = MIN(up, down);
            int step = sideways < upright ? (left < right ? -1 : 1) : (up < down ? -width : width);
            lowest[y * width + x] = y * width + x + (MIN(sideways, upright) < row[x] ? step : 0);
        }
    }
    return lowest;
}

static Basin *measure_basins(const Plane lab[3], const int *basin_of, int count)
{
    Basin *basins = allocate(count, sizeof *basins);
    for (int y = 0; y < lab->height; y++) {
        for (int x = 0; x < lab->width; x++) {
            Basin *basin = &basins[*basin_of++];
            for (int c = 0; c < 3; c++)
                basin->colour[c] += plane_row(&lab[c], y)[x];
            basin->area++;
        }
    }
    return basins;
}

/* A crack that only continues its neighbour is left out. */
static int list_cracks(const int *basin_of, int width, int height, Crack *cracks)
{
    int count = 0;
    for (int y = 0; y < height; y++) {
        const int *row = basin_of + (size_t)y * width, *above = y ? row - width : row;
        for (int x = 0; x < width; x++) {
            int left = MAX(x - 1, 0), own = row[x];
            bool same_corner_above = above[left] == above[x],
                 same_corner = above[left] == row[left];
            cracks[count] = (Crack){own, row[left]};
            count += (own != row[left]) & !((y > 0) & same_corner & (above[x] == own));
            cracks[count] = (Crack){own, above[x]};
            count += (own != above[x]) & !((x > 0) & same_corner_above & (row[left] == own));
        }
    }
    return count;
}

static float colour_gap(const Basin *a, const Basin *b)
{
    float sum = 0, share_a = 1 / a->area, share_b = 1 / b->area;
    for (int c = 0; c < 3; c++) {
        float difference = a->colour[c] * share_a - b->colour[c] * share_b;
        sum += difference * difference;
    }
    return sum;
}

/* Sets each basin's link to its most similar neighbour. Keeps, and counts, the cracks that still
 * border on a small basin. */
static int find_nearest(const Basin *basins, int *parents, Crack *cracks, int count, Link *nearest)
{
    int kept = 0;
    for (int i = 0; i < count; i++) {
        int a = set_of(parents, cracks[i].a), b = set_of(parents, cracks[i].b);
        if (a == b || MIN(basins[a].area, basins[b].area) >= SMALLEST_ATOM)
            continue;
        cracks[kept++] = (Crack){a, b};
        float likeness = 1 / (1 + colour_gap(&basins[a], &basins[b]));
        if (likeness > nearest[a].weight)
            nearest[a] = (Link){a, b, likeness, 0};
        if (likeness > nearest[b].weight)
            nearest[b] = (Link){b, a, likeness, 0};
    }
    return kept;
}

static int *join_small_basins(Basin *basins, int count, Crack *cracks, int crack_count)
{
    int *parents = sets_new(count);
    for (int round = 0; round < JOIN_ROUNDS; round++) {
        float small = SMALLEST_ATOM * MIN(1, (float)(round + 1) / 2);
        Link *nearest = allocate(count, sizeof *nearest);
        crack_count = find_nearest(basins, parents, cracks, crack_count, nearest);
        for (int i = 0; i < count; i++) {
            int other = set_of(parents, nearest[i].b);
            if (nearest[i].weight <= 0 || basins[i].area >= small || other == i)
                continue;
            parents[i] = other;
            basins[other].area += basins[i].area;
            for (int c = 0; c < 3; c++)
                basins[other].colour[c] += basins[i].colour[c];
        }
        free(nearest);
    }
    return parents;
}

Atoms watershed(const Plane lab[3])
{
    Atoms atoms = {.map = raster_new(lab->width, lab->height, 1, SAMPLE_U16)};
    int pixels = lab->width * lab->height;
    Plane relief = relief_of(lab);
    int *basin_of = drain(&relief), count = sets_to_labels(basin_of, pixels);
    Basin *basins = measure_basins(lab, basin_of, count);
    Crack *cracks = allocate_pixels(2 * (size_t)pixels, sizeof *cracks);
    int crack_count = list_cracks(basin_of, lab->width, lab->height, cracks);
    int *atom_of = join_small_basins(basins, count, cracks, crack_count);
    atoms.count = sets_to_labels(atom_of, count);
    for (int i = 0; i < pixels; i++)
        atoms.map.u16[i] = (uint16_t)atom_of[basin_of[i]];
    plane_free(&relief);
    free(basin_of);
    free(basins);
    free(cracks);
    free(atom_of);
    return atoms;
}
