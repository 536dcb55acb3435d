/* Dense flow is blurred where an object ends, and a plain background takes on the object's motion.
 * Atoms stop at the edge, so each chooses again, among its own mean flow, its neighbours' and the
 * dominant one. It takes the residual r, after the dominant field, that minimises
 *
 *     mismatch(r) + SMOOTHNESS sum_n likeness_n min(|r - r_n|, STEP) + PULL min(|r|, 1).
 *
 * An atom that matches nowhere, being hidden in the other image, gets little trust. */
#include "vseg/pool/matching.h"

#include "base/linear.h"
#include "base/memory.h"
#include "base/quantile.h"

#include <string.h>

enum { MAX_CANDIDATES = 8, SWEEPS = 3 };
#define SMOOTHNESS 3.0F
#define STEP 2.0F
#define PULL 0.8F
#define DISTINCT 0.4F    /* nearer candidates count as one */
#define COLOUR_STEP 8.0F /* halves a likeness */

/* What an atom has tried so far. */
typedef struct {
    Shift residuals[MAX_CANDIDATES];
    float costs[MAX_CANDIDATES];
    int count, chosen;
} Candidates;

typedef struct {
    const Matcher *matcher;
    const Raster *other;
    AtomMatch *matches;
    Candidates *candidates;
} Search;

/* Each atom's pixels are listed together, and the probe takes evenly spaced ones. */
static Probe *probes_new(const Atoms *atoms, const Raster *rgbx)
{
    int pixels = (int)raster_pixels(rgbx), *ends = allocate(atoms->count, sizeof *ends);
    uint16_t(*places)[2] = allocate_pixels(pixels, sizeof *places);
    for (int i = 1; i < atoms->count; i++)
        ends[i] = ends[i - 1] + (int)atoms->shapes[i - 1].area;
    for (int y = 0, i = 0; y < rgbx->height; y++)
        for (int x = 0; x < rgbx->width; x++, i++)
            memcpy(places[ends[atoms->map.u16[i]]++], (uint16_t[]){x, y}, sizeof *places);
    Probe *probes = allocate_pixels(atoms->count, sizeof *probes);
    for (int i = 0; i < atoms->count; i++) {
        int area = (int)atoms->shapes[i].area;
        for (int k = 0; k < PROBE_PIXELS; k++) {
            const uint16_t *at = places[ends[i] - area + (2 * k + 1) * area / (2 * PROBE_PIXELS)];
            probes[i].x[k] = at[0];
            probes[i].y[k] = at[1];
            probes[i].rgbx[k] = (int32_t)rgbx->u32[at[1] * rgbx->width + at[0]];
        }
    }
    free(ends);
    free(places);
    return probes;
}

Matcher matcher_new(const Atoms *atoms, const Raster *rgbx)
{
    Sparse likeness = sparse_from_links(atoms->count, atoms->borders.items, atoms->borders.count);
    for (int i = 0; i < atoms->count; i++) {
        SparseEntry *first = likeness.entries + likeness.starts[i];
        SparseEntry *end = likeness.entries + likeness.starts[i + 1];
        float total = 0;
        for (SparseEntry *entry = first; entry < end; entry++) {
            float change = cue_distance(&atoms->cues[i], &atoms->cues[entry->column], CUE_COLOUR) /
                           COLOUR_STEP;
            entry->value /= 1 + change * change;
            total += entry->value;
        }
        for (SparseEntry *entry = first; entry < end; entry++)
            entry->value /= total;
    }
    return (Matcher){atoms, probes_new(atoms, rgbx), likeness};
}

void matcher_free(Matcher *matcher)
{
    free(matcher->probes);
    sparse_free(&matcher->likeness);
}

static Shift *mean_flows(const Matcher *matcher, const Flow *flow)
{
    Shift *means = allocate(matcher->atoms->count, sizeof *means);
    for (int i = 0; i < matcher->atoms->count; i++) {
        const Probe *probe = &matcher->probes[i];
        for (int k = 0; k < PROBE_PIXELS; k++) {
            means[i].x += plane_row(&flow->u, (int)probe->y[k])[(int)probe->x[k]] / PROBE_PIXELS;
            means[i].y += plane_row(&flow->v, (int)probe->y[k])[(int)probe->x[k]] / PROBE_PIXELS;
        }
    }
    return means;
}

static float gap(Shift a, Shift b)
{
    return fabsf(a.x - b.x) + fabsf(a.y - b.y);
}

static void propose(const Search *search, int atom, Shift residual)
{
    Candidates *known = &search->candidates[atom];
    for (int i = 0; i < known->count; i++)
        if (gap(known->residuals[i], residual) < DISTINCT)
            return;
    if (known->count == MAX_CANDIDATES)
        return;
    Shift dominant = search->matches[atom].dominant;
    Shift shift = {dominant.x + residual.x, dominant.y + residual.y};
    known->residuals[known->count] = residual;
    known->costs[known->count++] =
        ISA_PICK(probe_kernels)->mismatch(&search->matcher->probes[atom], search->other, shift);
}

static void choose_again(const Search *search, int atom)
{
    const Sparse *likeness = &search->matcher->likeness;
    const SparseEntry *first = likeness->entries + likeness->starts[atom];
    const SparseEntry *end = likeness->entries + likeness->starts[atom + 1];
    Candidates *known = &search->candidates[atom];
    for (const SparseEntry *entry = first; entry < end; entry++)
        propose(search, atom, search->matches[entry->column].residual);
    float least = INFINITY;
    for (int i = 0; i < known->count && known->count > 1; i++) {
        Shift residual = known->residuals[i];
        float energy = known->costs[i] + PULL * MIN(gap(residual, (Shift){0}), 1);
        for (const SparseEntry *entry = first; entry < end; entry++) {
            float apart = gap(residual, search->matches[entry->column].residual);
            energy += SMOOTHNESS * entry->value * MIN(apart, STEP);
        }
        if (energy < least) {
            least = energy;
            known->chosen = i;
        }
    }
    search->matches[atom].residual = known->residuals[known->chosen];
}

static void set_trust(const Search *search, int count)
{
    float *costs = allocate(count, sizeof *costs);
    for (int i = 0; i < count; i++)
        costs[i] = search->matches[i].mismatch =
            search->candidates[i].costs[search->candidates[i].chosen];
    float tolerated = 2 * select_rank(costs, count, count / 2) + 3;
    for (int i = 0; i < count; i++) {
        float excess = search->matches[i].mismatch / tolerated;
        search->matches[i].trust = 1 / (1 + excess * excess * excess * excess);
    }
    free(costs);
}

AtomMatch *match_atoms(const Matcher *matcher, const Flow *flow, const Raster *other_rgbx)
{
    int count = matcher->atoms->count;
    Search search = {matcher, other_rgbx, allocate(count, sizeof(AtomMatch)),
                     allocate(count, sizeof(Candidates))};
    Shift *means = mean_flows(matcher, flow), *dominant = dominant_shifts(matcher->atoms, means);
    for (int i = 0; i < count; i++) {
        Shift residual = {means[i].x - dominant[i].x, means[i].y - dominant[i].y};
        search.matches[i] = (AtomMatch){.dominant = dominant[i], .residual = residual};
        propose(&search, i, residual);
        propose(&search, i, (Shift){0});
    }
    for (int sweep = 0; sweep < SWEEPS; sweep++)
        for (int i = 0; i < count; i++)
            choose_again(&search, sweep % 2 ? count - 1 - i : i);
    set_trust(&search, count);
    free(means);
    free(dominant);
    free(search.candidates);
    return search.matches;
}
