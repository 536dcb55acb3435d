/* BPR pairs boundary pixels within 0.0075 of the diagonal. Recall adds the pairs over annotators;
 * for precision, a pixel is right if it is paired for any of them.
 *
 * VPR starts from N(s, g), the voxels with the result's label s and the annotator's label g:
 *
 *     precision = (sum_s max_g N - M) / (assigned voxels - M),    M the largest true region,
 *     recall    = (sum_g max_s N - K) / (all voxels - K),         K the number of true regions.
 *
 * Void counts nowhere, and label 0 only in "all voxels". Annotators add their counts. */
#include "vseg/eval/score.h"

#include "base/linear.h"
#include "base/memory.h"
#include "vseg/folder.h"

#define RADIUS_SHARE 0.0075

const char *const metric_names[] = {"bpr", "vpr", "am", "hm", NULL};

/* Sets the index that each pixel of the result had. */
static Outline clear_of_void(const Outline *outline, const Raster *truth, int *indices)
{
    Outline clear = {allocate(outline->count, sizeof(Pixel)), 0};
    for (int i = 0; i < outline->count; i++) {
        if (touches_void(truth, outline->pixels[i]))
            continue;
        if (indices)
            indices[clear.count] = i;
        clear.pixels[clear.count++] = outline->pixels[i];
    }
    return clear;
}

Annotation annotation_new(Raster labels)
{
    Outline outline = outline_of(&labels);
    Annotation annotation = {labels, clear_of_void(&outline, &labels, NULL)};
    free(outline.pixels);
    return annotation;
}

void annotation_free(Annotation *annotation)
{
    raster_free(&annotation->labels);
    free(annotation->outline.pixels);
    *annotation = (Annotation){0};
}

enum { JUDGED = 1, PAIRED = 2 };

static void add_pairs(Counts *counts, const Outline *outline, const Annotation *annotation,
                      bool shortest, uint8_t *states)
{
    const Raster *truth = &annotation->labels;
    int *indices = allocate(outline->count, sizeof *indices);
    bool *paired = allocate(outline->count, sizeof *paired);
    Outline clear = clear_of_void(outline, truth, indices);
    counts->wanted += annotation->outline.count;
    counts->recalled +=
        pair_outlines(&annotation->outline, &clear,
                      RADIUS_SHARE * hypot(truth->width, truth->height), shortest, paired);
    for (int i = 0; i < clear.count; i++)
        states[indices[i]] |= paired[i] ? JUDGED | PAIRED : JUDGED;
    free(clear.pixels);
    free(paired);
    free(indices);
}

static void add_overlaps(Links *overlaps, double **voxels, const Raster *labels,
                         const Raster *truth)
{
    const uint16_t *own = labels->u16, *theirs = truth->u16;
    for (size_t start = 0, end = 0, pixels = raster_pixels(labels); start < pixels; start = end) {
        while (end < pixels && own[end] == own[start] && theirs[end] == theirs[start])
            end++;
        if (own[start] == VOID_LABEL || theirs[start] == VOID_LABEL)
            continue;
        int known = overlaps->count, index = links_index(overlaps, own[start], theirs[start]);
        if (index == known) {
            *voxels = grow(*voxels, known, sizeof **voxels);
            (*voxels)[index] = 0;
        }
        (*voxels)[index] += (double)(end - start);
    }
}

void tally_add(Tally *tally, const Raster *labels, const Annotation annotations[MAX_ANNOTATORS])
{
    Outline outline = outline_of(labels);
    uint8_t *states = allocate(outline.count, sizeof *states);
    int annotators = 0; /* with one, it does not matter which pixels are paired */
    for (int a = 0; a < MAX_ANNOTATORS; a++)
        annotators += annotations[a].labels.data != NULL;
    for (int a = 0; a < MAX_ANNOTATORS; a++) {
        if (!annotations[a].labels.data)
            continue;
        add_pairs(&tally->boundary, &outline, &annotations[a], annotators > 1, states);
        add_overlaps(&tally->overlaps[a], &tally->voxels[a], labels, &annotations[a].labels);
    }
    for (int i = 0; i < outline.count; i++) {
        tally->boundary.found += states[i] != 0;
        tally->boundary.right += (states[i] & PAIRED) != 0;
    }
    free(states);
    free(outline.pixels);
}

static Counts volume_counts(const Links *overlaps, const double *voxels)
{
    int labels = 0;
    for (int i = 0; i < overlaps->count; i++)
        labels = MAX(labels, MAX(overlaps->items[i].a, overlaps->items[i].b) + 1);
    struct {
        double best_as_result, best_as_truth, true_size;
    } *regions = allocate(labels, sizeof *regions);
    Counts counts = {0};
    for (int i = 0; i < overlaps->count; i++) {
        int s = overlaps->items[i].a, g = overlaps->items[i].b;
        double assigned = s ? voxels[i] : 0;
        counts.wanted += voxels[i];
        counts.found += assigned;
        regions[s].best_as_result = MAX(regions[s].best_as_result, assigned);
        regions[g].best_as_truth = MAX(regions[g].best_as_truth, assigned);
        regions[g].true_size += assigned;
    }
    double largest = 0, true_regions = 0;
    for (int i = 0; i < labels; i++) {
        counts.right += regions[i].best_as_result;
        counts.recalled += regions[i].best_as_truth;
        largest = MAX(largest, regions[i].true_size);
        true_regions += regions[i].true_size > 0;
    }
    free(regions);
    counts_add(&counts, (Counts){-true_regions, -true_regions, -largest, -largest});
    return counts;
}

Score tally_finish(Tally *tally)
{
    Score score = {.boundary = tally->boundary};
    for (int a = 0; a < MAX_ANNOTATORS; a++) {
        counts_add(&score.volume, volume_counts(&tally->overlaps[a], tally->voxels[a]));
        links_free(&tally->overlaps[a]);
        free(tally->voxels[a]);
    }
    *tally = (Tally){0};
    return score;
}

void counts_add(Counts *sum, Counts counts)
{
    sum->recalled += counts.recalled;
    sum->wanted += counts.wanted;
    sum->right += counts.right;
    sum->found += counts.found;
}

static double ratio(double part, double whole)
{
    return whole > 0 ? part / whole : 0;
}

static double harmonic_mean(double a, double b)
{
    return ratio(2 * a * b, a + b);
}

double counts_recall(Counts counts)
{
    return ratio(counts.recalled, counts.wanted);
}

double counts_precision(Counts counts)
{
    return ratio(counts.right, counts.found);
}

double score_metric(Score score, Metric metric)
{
    double bpr = harmonic_mean(counts_recall(score.boundary), counts_precision(score.boundary));
    double vpr = harmonic_mean(counts_recall(score.volume), counts_precision(score.volume));
    const double values[] = {bpr, vpr, (bpr + vpr) / 2, harmonic_mean(bpr, vpr)};
    return values[metric];
}
