/* BPR and VPR: cases worked out on paper, and properties of random maps. */
#include "support/test.h"

#include "vseg/eval/score.h"
#include "vseg/folder.h"

enum { SIDE = 150, MOST_PIXELS = 64 };

/* A row of labels from digits; v is void. */
static Raster row_of(const char *digits)
{
    Raster row = raster_new((int)strlen(digits), 1, 1, SAMPLE_U16);
    for (int x = 0; x < row.width; x++)
        row.u16[x] = digits[x] == 'v' ? VOID_LABEL : digits[x] - '0';
    return row;
}

/* Takes over the maps. The second annotator's may be empty. */
static Score score_of(Raster result, Raster truth, Raster second)
{
    Annotation annotations[MAX_ANNOTATORS] = {annotation_new(truth)};
    if (second.data)
        annotations[1] = annotation_new(second);
    Tally tally = {0};
    tally_add(&tally, &result, annotations);
    annotation_free(&annotations[0]);
    annotation_free(&annotations[1]);
    raster_free(&result);
    return tally_finish(&tally);
}

static void check_volume(const char *result, const char *truth, double precision, double recall)
{
    Counts counts = score_of(row_of(result), row_of(truth), (Raster){0}).volume;
    assert_near(counts_precision(counts), precision, 1e-12);
    assert_near(counts_recall(counts), recall, 1e-12);
}

TEST(vpr_is_normalised_by_the_trivial_results)
{
    check_volume("111222", "111122", 0.5, 0.75);
    check_volume("111111", "111122", 0, 1);
    check_volume("123456", "111122", 1, 0);
    check_volume("111222", "000011", 0.5, 0.75);
}

TEST(void_is_not_judged_and_unassigned_pixels_lose_recall)
{
    check_volume("111222", "111v22", 1, 1);
    check_volume("110022", "111122", 1, 0.5);
    Score score = score_of(row_of("11223344"), row_of("11vvvv22"), (Raster){0});
    assert_near(score.boundary.wanted + score.boundary.found, 0, 0);
}

TEST(a_boundary_is_right_if_any_annotator_drew_it)
{
    Counts counts = score_of(row_of("11223344"), row_of("11222222"), row_of("11112333")).boundary;
    assert_near(counts_precision(counts), 2.0 / 3, 1e-12);
    assert_near(counts_recall(counts), 2.0 / 3, 1e-12);
}

/* Five discs, moved to the right. The labels are `first`, `first` + `step` and so on. */
static Raster discs(int seed, int shift, int first, int step)
{
    Raster labels = raster_new(SIDE, SIDE, 1, SAMPLE_U16);
    Random random = random_keyed(seed, 0);
    for (int disc = 0; disc <= 5; disc++) {
        int x = 40 + random_below(&random, 70) + shift, y = 40 + random_below(&random, 70);
        for (int i = 0; i < SIDE * SIDE; i++)
            if (!disc || hypot(i % SIDE - x, floor((double)i / SIDE) - y) < 30 - 3 * disc)
                labels.u16[i] = (uint16_t)(first + disc * step);
    }
    return labels;
}

static double discs_score(int seed, int shift, Metric metric)
{
    return score_metric(score_of(discs(seed, shift, 900, -7), discs(seed, 0, 0, 1), (Raster){0}),
                        metric);
}

TEST(scores_ignore_the_labels_numbers_and_bpr_forgives_a_pixel)
{
    for (int seed = 0; seed < 5; seed++) {
        assert_near(discs_score(seed, 0, METRIC_HM), 1, 1e-12);
        assert_near(discs_score(seed, 1, METRIC_BPR), 1, 1e-12);
        assert_true(discs_score(seed, 1, METRIC_VPR) < 1);
        assert_true(discs_score(seed, 6, METRIC_BPR) < 0.7);
    }
}

static Outline scattered(Random *random, Pixel pixels[MOST_PIXELS])
{
    Outline outline = {pixels, 0};
    for (int i = 0; i < MOST_PIXELS; i++)
        if (random_below(random, 3) == 0)
            pixels[outline.count++] = (Pixel){i % 8, i / 8};
    return outline;
}

/* Kuhn's search for an augmenting path, written for clarity. */
static bool find_mate(const Outline *outlines, double radius, int own, int *mates, bool *seen)
{
    for (int j = 0; j < outlines[1].count; j++) {
        Pixel a = outlines[0].pixels[own], b = outlines[1].pixels[j];
        if (seen[j] || hypot(a.x - b.x, a.y - b.y) > radius)
            continue;
        seen[j] = true;
        if (!mates[j] || find_mate(outlines, radius, mates[j] - 1, mates, seen)) {
            mates[j] = own + 1;
            return true;
        }
    }
    return false;
}

TEST(pairing_finds_as_many_pairs_as_there_can_be)
{
    for (int seed = 0; seed < 300; seed++) {
        Random random = random_keyed(seed, 0);
        Pixel pixels[2][MOST_PIXELS];
        Outline outlines[2];
        for (int i = 0; i < 2; i++)
            outlines[i] = scattered(&random, pixels[i]);
        double radius = random_between(&random, 0.5, 3);
        int mates[MOST_PIXELS] = {0}, most = 0;
        for (int i = 0; i < outlines->count; i++)
            most += find_mate(outlines, radius, i, mates, (bool[MOST_PIXELS]){0});
        assert_int_equal(
            pair_outlines(outlines, outlines + 1, radius, seed % 2, (bool[MOST_PIXELS]){0}), most);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(vpr_is_normalised_by_the_trivial_results),
        cmocka_unit_test(void_is_not_judged_and_unassigned_pixels_lose_recall),
        cmocka_unit_test(a_boundary_is_right_if_any_annotator_drew_it),
        cmocka_unit_test(scores_ignore_the_labels_numbers_and_bpr_forgives_a_pixel),
        cmocka_unit_test(pairing_finds_as_many_pairs_as_there_can_be),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
