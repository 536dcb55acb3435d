/* The structures that hold points, each against the plain way of doing its job. */
#include "mvs/eval/points.h"
#include "mvs/sparse/shelves.h"
#include "mvs/voxels.h"

#include "support/test.h"

static Vec3 random_position(Random *random, double reach)
{
    double x = random_between(random, -reach, reach), y = random_between(random, -reach, reach);
    return (Vec3){x, y, random_between(random, -reach, reach)};
}

static SparsePoint point_numbered(uint32_t id)
{
    Random random = {id};
    SparsePoint point = {random_position(&random, 9), id, (int)(id % (MAX_OBSERVERS + 1)), {0}};
    for (int i = 0; i < point.count; i++)
        point.observers[i] = random_below(&random, 1000);
    return point;
}

TEST(shelves_give_back_what_was_put_in_order)
{
    enum { SHELVES = 37, POINTS = SHELVES * 500, SHUFFLE = 7919 };
    Shelves *shelves = shelves_new(SHELVES + 1);
    for (int i = 0; i < POINTS; i++) {
        SparsePoint point = point_numbered(i * SHUFFLE % POINTS);
        assert_ok(shelves_put(shelves, (int)point.id % SHELVES, &point));
    }
    for (int shelf = 0; shelf <= SHELVES; shelf++) {
        SparsePoints points = {0};
        assert_ok(shelves_get(shelves, shelf, &points));
        assert_int_equal(points.count, shelf < SHELVES ? POINTS / SHELVES : 0);
        for (int i = 0; i < points.count; i++) {
            SparsePoint expected = point_numbered(i * SHELVES + shelf);
            assert_memory_equal(&points.items[i], &expected,
                                offsetof(SparsePoint, observers) + expected.count * sizeof(int));
        }
        free(points.items);
    }
    shelves_free(shelves);
}

TEST(voxels_are_numbered_as_they_are_met)
{
    static size_t numbers[20][20][20]; /* from 1 */
    Voxels voxels = {.corner = {0.5, 0.5, 0.5}, .size = 0.25};
    Random random = {1};
    for (size_t i = 0, count = 0; i < 20000; i++) {
        Vec3 p = random_position(&random, 10);
        size_t *number = &numbers[(int)(p.x + 10)][(int)(p.y + 10)][(int)(p.z + 10)];
        *number = *number ? *number : ++count;
        assert_int_equal(voxel_number(&voxels, vec_add(vec_scale(p, 0.25), voxels.corner)),
                         *number - 1);
    }
    free(voxels.slots);
}

TEST(the_tree_grades_as_a_full_search_does)
{
    enum { COUNT = 1500 };
    static Point queries[COUNT], targets[COUNT];
    const double tolerance[] = {0.08, 0.15};
    Random random = {2};
    int tally[TOLERANCES + 1] = {0};
    for (int i = 0; i < COUNT; i++) {
        queries[i] = point_of(random_position(&random, 1));
        targets[i] = i % 10 ? point_of(random_position(&random, 1)) : queries[0];
    }
    uint8_t *grades =
        grade_by_distance((Points){queries, COUNT}, (Points){targets, COUNT}, tolerance);
    for (int i = 0; i < COUNT; i++) {
        double least = INFINITY;
        for (int j = 0; j < COUNT; j++)
            least = MIN(least, vec_length(vec_subtract(point_position(queries[i]),
                                                       point_position(targets[j]))));
        assert_int_equal(grades[i], (least >= tolerance[FINE]) + (least >= tolerance[COARSE]));
        tally[grades[i]]++;
    }
    assert_true(tally[FINE] > 50 && tally[COARSE] > 50 && tally[TOLERANCES] > 50);
    free(grades);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shelves_give_back_what_was_put_in_order),
        cmocka_unit_test(voxels_are_numbered_as_they_are_met),
        cmocka_unit_test(the_tree_grades_as_a_full_search_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
