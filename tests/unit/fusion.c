/* Clusters, on cameras in a row that face a wall. Each sees it shifted by a whole number of pixels.
 */
#include "mvs/fuse/clusters.h"

#include "support/rig.h"
#include "support/test.h"

enum { WIDTH = 53, HEIGHT = 5, SHIFT = 4, VIEWS = 3 };

typedef struct {
    View views[VIEWS];
    Sheet sheets[VIEWS];
    Point points[WIDTH];
    int count;
} Row;

static void paint(Row *row, int i, double unit, double depth)
{
    Pose pose = {{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}}, {-unit * i * SHIFT / 100, 0, 0}};
    row->views[i].camera = (Pinhole){WIDTH, HEIGHT, 100, 100, 0.5 * WIDTH, 0.5 * HEIGHT, pose};
    Sheet sheet = {&row->views[i], .depth.raster = raster_new(WIDTH, HEIGHT, 1, SAMPLE_F32),
                   .normal.raster = raster_zeroed(WIDTH, HEIGHT + 1, 3, SAMPLE_I8),
                   .image.raster = raster_new(WIDTH, HEIGHT, 1, SAMPLE_U8),
                   .claimed = raster_zeroed((WIDTH + 7) / 8, HEIGHT, 1, SAMPLE_U8)};
    for (int pixel = 0; pixel < WIDTH * HEIGHT; pixel++) {
        sheet.depth.raster.f32[pixel] = (float)(unit * depth);
        sheet.normal.raster.i8[3 * pixel + 1] = (int8_t)(9 * i);
        sheet.normal.raster.i8[3 * pixel + 2] = -127;
        sheet.image.raster.u8[pixel] = (uint8_t)(100 + 30 * i);
    }
    row->sheets[i] = sheet;
}

/* Leaves the points of the middle row of a view's turn. */
static void take_turn(Row *row, int first)
{
    Clusters *clusters = clusters_new((size_t)WIDTH * HEIGHT);
    clusters_begin(clusters, &row->sheets[first], (FusionRules){0.01, 2, 0.9, 2, 1});
    for (int i = first + 1; i < VIEWS; i++)
        clusters_grow(clusters, &row->sheets[i]);
    row->count = clusters_points(clusters, HEIGHT / 2, row->points);
    clusters_free(clusters);
}

static void row_free(Row *row)
{
    for (int i = 0; i < VIEWS; i++)
        sheet_free(&row->sheets[i]);
}

TEST(a_point_has_the_median_position_and_the_mean_normal_and_colour)
{
    Random random = {1};
    FOR_EACH_ISA(isa)
        for (int power = -12; power <= 12; power += 6) {
            double unit = pow(10, power), median = random_between(&random, 1.001, 1.004);
            Row row;
            paint(&row, 0, unit, 1), paint(&row, 1, unit, 1.009), paint(&row, 2, unit, median);
            take_turn(&row, 0);
            Point point = row.points[WIDTH - 1];
            assert_int_equal(point.members, 7);
            assert_near(point.position.z / unit, median, 1e-4);
            assert_near(point.normal[1], 9.0 / 127, 0.01);
            assert_int_equal(point.colour[2], 130);
            row_free(&row);
        }
}

TEST(a_pixel_joins_exactly_one_point)
{
    FOR_EACH_ISA(isa) {
        Row row;
        for (int i = 0; i < VIEWS; i++)
            paint(&row, i, 1, 1);
        row.sheets[1].depth.raster.f32[HEIGHT / 2 * WIDTH + 20] = 1.05F;
        const int expected[VIEWS] = {WIDTH, SHIFT + 1, SHIFT};
        int members = 0;
        for (int turn = 0; turn < VIEWS; turn++) {
            take_turn(&row, turn);
            assert_int_equal(row.count, expected[turn]);
            for (int i = 0; i < row.count; i++)
                members += __builtin_popcount(row.points[i].members);
        }
        assert_int_equal(members, VIEWS * WIDTH);
        row_free(&row);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_point_has_the_median_position_and_the_mean_normal_and_colour),
        cmocka_unit_test(a_pixel_joins_exactly_one_point),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
