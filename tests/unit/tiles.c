#include "mvs/engine/tiles.h"

#include "support/test.h"

static void count_visits(Launch launch, int index, int count, uint8_t *visits)
{
    Share share;
    share_start(&share, launch, index, count);
    for (Tile tile; share_take(&share, &tile);) {
        assert_true(tile.left % 16 == 0 && tile.left < tile.right && tile.right <= launch.width);
        assert_true(tile.top % launch.segment == 0 && tile.top < tile.bottom);
        assert_true(tile.bottom == launch.rows || tile.bottom % launch.segment == 0);
        assert_true(tile.bottom <= launch.rows);
        for (int y = tile.top; y < tile.bottom; y++)
            for (int x = tile.left; x < tile.right; x++)
                visits[y * launch.width + x]++;
    }
}

TEST(the_shares_cover_a_launch_once_and_cut_no_segment_or_vector)
{
    Random random = {1};
    for (int i = 0; i < 200; i++) {
        int size = i % 4 ? 100 : 900, count = 1 + random_below(&random, i % 3 ? 4 : 130);
        Launch launch = {1 + random_below(&random, size), 1 + random_below(&random, size),
                         random_below(&random, 2) ? 1 : 2 + random_below(&random, 40)};
        uint8_t *visits = allocate(launch.width, launch.rows);
        for (int index = 0; index < count; index++)
            count_visits(launch, index, count, visits);
        for (int at = 0; at < launch.width * launch.rows; at++)
            assert_int_equal(visits[at], 1);
        free(visits);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_shares_cover_a_launch_once_and_cut_no_segment_or_vector),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
