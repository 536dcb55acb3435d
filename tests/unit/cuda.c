/* The CUDA back end's host code on inputs that it must cut up, against the stand-in for a GPU. */
#include "mvs/engine/transfer.h"

#include "support/test.h"

/* More rows than one launch may have, and more bytes than one pinned buffer. */
TEST(long_copies_and_launches_are_cut_up_without_loss)
{
    Backend gpu;
    assert_ok(cuda_backend(1, &gpu));
    Grid grid = grid_of(2, 270001), turned = grid_transposed(grid);
    Raster pixels = raster_new(grid.pitch, grid.height, 1, SAMPLE_U8);
    Random random = {1};
    for (size_t i = 0; i < raster_pixels(&pixels); i++)
        pixels.u8[i] = (uint8_t)random_bits(&random);
    void *there = upload_raster(&gpu, &pixels), *once = transpose_layers(&gpu, there, grid, 1, 1);
    void *twice = transpose_layers(&gpu, once, turned, 1, 1);
    uint8_t *back = allocate(raster_bytes(&pixels), 1);
    gpu.download(back, twice, raster_bytes(&pixels));
    gpu.release(there), gpu.release(once), gpu.release(twice);
    assert_ok(gpu.finish());
    for (size_t row = 0; row < raster_pixels(&pixels); row += grid.pitch)
        assert_memory_equal(back + row, pixels.u8 + row, grid.width);
    free(back);
    raster_free(&pixels);
}

TEST(a_failure_stops_the_calls_after_it_and_is_reported_once)
{
    Backend gpu;
    assert_ok(cuda_backend(0, &gpu));
    Grid grid = grid_of(1 << 20, 1 << 20);
    void *lacking = allocate_layers(&gpu, grid, 1, 1);
    assert_null(lacking);
    assert_null(transpose_layers(&gpu, lacking, grid_of(8, 8), 1, 1));
    assert_fails(gpu.finish(), "out of memory; lower");
    assert_ok(gpu.finish());
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(long_copies_and_launches_are_cut_up_without_loss),
        cmocka_unit_test(a_failure_stops_the_calls_after_it_and_is_reported_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
