/* A pixel is on a boundary if the block of 2x2 that starts at it holds two labels. Boundaries are
 * thinned by Guo and Hall's rule (1989). Pairing is a maximum bipartite matching: a greedy start
 * by distance, then a breadth-first search for an augmenting path from each pixel left single.
 * Trading mates then shortens the pairs. */
#include "vseg/eval/outline.h"

#include "base/linear.h"
#include "base/memory.h"
#include "vseg/folder.h"

#include <string.h>

typedef struct {
    int *starts, *candidates; /* for each wanted pixel, the found ones in reach */
    int *mate_of_wanted, *mate_of_found;
    int *reached_from, *visits, *queue;
    int visit;
} Pairing;

static void add_pixel(Outline *outline, int x, int y)
{
    outline->pixels = grow(outline->pixels, outline->count, sizeof *outline->pixels);
    outline->pixels[outline->count++] = (Pixel){x, y};
}

static void mark_row(const Raster *labels, int y, uint8_t *restrict marks)
{
    const uint16_t *row = labels->u16 + (size_t)y * labels->width;
    const uint16_t *below = y + 1 < labels->height ? row + labels->width : row;
    int last = labels->width - 1;
#pragma omp simd
    for (int x = 0; x < last; x++)
        marks[x] = ((row[x] ^ row[x + 1]) | (row[x] ^ below[x]) | (row[x] ^ below[x + 1])) != 0;
    marks[last] = row[last] != below[last];
}

/* The neighbours run anticlockwise from the east. The second pass starts from the west. */
static bool is_removable(const uint8_t *at, ptrdiff_t down, int pass)
{
    const uint8_t x[] = {at[1],        at[1 - down], at[-down],    at[-1 - down], at[-1],
                         at[down - 1], at[down],     at[down + 1], at[1]};
    int crossings = 0, a = 0, b = 0, first = 4 * pass;
    for (int k = 0; k < 8; k += 2) {
        crossings += !x[k] && (x[k + 1] || x[k + 2]);
        a += x[k] || x[k + 1];
        b += x[k + 1] || x[k + 2];
    }
    return crossings == 1 && (MIN(a, b) == 2 || MIN(a, b) == 3) &&
           !(x[first] && (x[first + 1] || x[first + 2] || !x[(first + 7) % 8]));
}

static void thin_once(Outline *outline, uint8_t *origin, ptrdiff_t down, int pass)
{
    bool *removed = allocate(outline->count, sizeof *removed);
    Pixel *pixels = outline->pixels;
    int kept = 0;
    for (int i = 0; i < outline->count; i++)
        removed[i] = is_removable(origin + pixels[i].y * down + pixels[i].x, down, pass);
    for (int i = 0; i < outline->count; i++) {
        origin[pixels[i].y * down + pixels[i].x] = !removed[i];
        pixels[kept] = pixels[i];
        kept += !removed[i];
    }
    outline->count = kept;
    free(removed);
}

Outline outline_of(const Raster *labels)
{
    ptrdiff_t down = labels->width + 2;
    uint8_t *marks = allocate(labels->height + 2, down), *origin = marks + down + 1;
    Outline outline = {0};
    for (int y = 0; y < labels->height; y++) {
        uint8_t *row = origin + y * down, *end = row + labels->width;
        mark_row(labels, y, row);
        for (uint8_t *at = row; (at = memchr(at, 1, end - at)); at++)
            add_pixel(&outline, (int)(at - row), y);
    }
    for (int before = -1; before != outline.count;) {
        before = outline.count;
        thin_once(&outline, origin, down, 0);
        thin_once(&outline, origin, down, 1);
    }
    free(marks);
    return outline;
}

bool touches_void(const Raster *labels, Pixel pixel)
{
    for (size_t y = pixel.y; y <= (size_t)MIN(pixel.y + 1, labels->height - 1); y++)
        for (int x = pixel.x; x <= MIN(pixel.x + 1, labels->width - 1); x++)
            if (labels->u16[y * labels->width + x] == VOID_LABEL)
                return true;
    return false;
}

static double squared_gap(Pixel a, Pixel b)
{
    return (double)(a.x - b.x) * (a.x - b.x) + (double)(a.y - b.y) * (a.y - b.y);
}

static int first_from(const Outline *outline, int x, int y)
{
    int low = 0, high = outline->count;
    while (low < high) {
        Pixel middle = outline->pixels[(low + high) / 2];
        if (middle.y < y || (middle.y == y && middle.x < x))
            low = (low + high) / 2 + 1;
        else
            high = (low + high) / 2;
    }
    return low;
}

static void list_candidates(Pairing *pairing, const Outline *wanted, const Outline *found,
                            double radius)
{
    int reach = (int)radius, count = 0;
    for (int i = 0; i < wanted->count; i++) {
        Pixel pixel = wanted->pixels[i];
        for (int y = pixel.y - reach; y <= pixel.y + reach; y++) {
            for (int j = first_from(found, pixel.x - reach, y);
                 j < found->count && found->pixels[j].y == y &&
                 found->pixels[j].x <= pixel.x + reach;
                 j++) {
                if (squared_gap(pixel, found->pixels[j]) > radius * radius)
                    continue;
                pairing->candidates = grow(pairing->candidates, count, sizeof(int));
                pairing->candidates[count++] = j;
            }
        }
        pairing->starts[i + 1] = count;
    }
}

static void pair_within(const Pairing *pairing, const Outline *wanted, const Outline *found,
                        int gap)
{
    for (int i = 0; i < wanted->count; i++) {
        for (int k = pairing->starts[i];
             k < pairing->starts[i + 1] && pairing->mate_of_wanted[i] < 0; k++) {
            int j = pairing->candidates[k];
            if (pairing->mate_of_found[j] < 0 &&
                squared_gap(wanted->pixels[i], found->pixels[j]) <= gap * gap) {
                pairing->mate_of_wanted[i] = j;
                pairing->mate_of_found[j] = i;
            }
        }
    }
}

static void flip_path(const Pairing *pairing, int end)
{
    for (int j = end; j >= 0;) {
        int i = pairing->reached_from[j], next = pairing->mate_of_wanted[i];
        pairing->mate_of_wanted[i] = j;
        pairing->mate_of_found[j] = i;
        j = next;
    }
}

/* What a failed search visited leads nowhere, now or later, so it keeps its marks for good. */
static void augment(Pairing *pairing, int start)
{
    int count = 1, visit = ++pairing->visit;
    pairing->queue[0] = start;
    for (int head = 0; head < count; head++) {
        int i = pairing->queue[head];
        for (int k = pairing->starts[i]; k < pairing->starts[i + 1]; k++) {
            int j = pairing->candidates[k];
            if (pairing->visits[j] == visit || pairing->visits[j] < 0)
                continue;
            pairing->visits[j] = visit;
            pairing->reached_from[j] = i;
            if (pairing->mate_of_found[j] < 0) {
                flip_path(pairing, j);
                return;
            }
            pairing->queue[count++] = pairing->mate_of_found[j];
        }
    }
    for (int head = 1; head < count; head++)
        pairing->visits[pairing->mate_of_wanted[pairing->queue[head]]] = -1;
}

/* Pairs wanted pixel i with found pixel j, and their former mates with each other, if that is
 * shorter in all. One of the two may have been single. */
static bool trade_mates(const Pairing *pairing, const Outline *wanted, const Outline *found,
                        double radius, int i, int j)
{
    int own = pairing->mate_of_wanted[i], rival = pairing->mate_of_found[j];
    const Pixel *a = wanted->pixels, *b = found->pixels;
    double left = own >= 0 && rival >= 0 ? sqrt(squared_gap(a[rival], b[own])) : 0;
    double before = (own >= 0 ? sqrt(squared_gap(a[i], b[own])) : 0) +
                    (rival >= 0 ? sqrt(squared_gap(a[rival], b[j])) : 0);
    if (left > radius || sqrt(squared_gap(a[i], b[j])) + left > before - 1e-9)
        return false;
    if (own >= 0)
        pairing->mate_of_found[own] = rival;
    if (rival >= 0)
        pairing->mate_of_wanted[rival] = own;
    pairing->mate_of_wanted[i] = j;
    pairing->mate_of_found[j] = i;
    return true;
}

static bool shorten_pairs(const Pairing *pairing, const Outline *wanted, const Outline *found,
                          double radius)
{
    bool traded = false;
    for (int i = 0; i < wanted->count; i++)
        for (int k = pairing->starts[i]; k < pairing->starts[i + 1]; k++)
            traded |= trade_mates(pairing, wanted, found, radius, i, pairing->candidates[k]);
    return traded;
}

int pair_outlines(const Outline *wanted, const Outline *found, double radius, bool shortest,
                  bool *marks)
{
    size_t each = MAX(wanted->count, found->count) + 1;
    int *memory = allocate(6 * each, sizeof *memory), pairs = 0;
    Pairing pairing = {.starts = memory,
                       .candidates = grow(NULL, 0, sizeof(int)),
                       .mate_of_wanted = memory + each,
                       .mate_of_found = memory + 2 * each,
                       .reached_from = memory + 3 * each,
                       .visits = memory + 4 * each,
                       .queue = memory + 5 * each};
    memset(pairing.mate_of_wanted, -1, 2 * each * sizeof *memory);
    list_candidates(&pairing, wanted, found, radius);
    for (int gap = 0; gap < radius; gap++)
        pair_within(&pairing, wanted, found, gap);
    for (int i = 0; i < wanted->count; i++)
        if (pairing.mate_of_wanted[i] < 0)
            augment(&pairing, i);
    while (shortest && shorten_pairs(&pairing, wanted, found, radius))
        continue;
    for (int j = 0; j < found->count; j++) {
        marks[j] = pairing.mate_of_found[j] >= 0;
        pairs += marks[j];
    }
    free(pairing.candidates);
    free(memory);
    return pairs;
}
