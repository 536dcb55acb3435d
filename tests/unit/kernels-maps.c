/* The kernels that work within one view: each instruction set gets the same random input, and is
 * compared with a plain statement of the formula in double precision. */
#include "mvs/engine/selftest.h"
#include "mvs/engine/transfer.h"

#include "support/rig.h"
#include "support/test.h"

#include <sys/mman.h>

static double bell(double x, double sigma)
{
    return pow(MAX(1 - x * x / (8 * sigma * sigma), 0), 4);
}

static bool inside(int x, int y)
{
    return x >= 0 && x < RIG_WIDTH && y >= 0 && y < RIG_HEIGHT;
}

static double detail_of(const DetailArguments *a, int x, int y)
{
    double centre = a->grey[y * a->grid.pitch + x], sum = 0, weights = 0;
    for (int row = y - 4; row <= y + 4; row += 2)
        for (int column = x - 4; column <= x + 4; column += 2)
            if (inside(column, row)) {
                double grey = a->grey[row * a->grid.pitch + column];
                sum += bell(grey - centre, a->model.sigma_mean) * grey;
                weights += bell(grey - centre, a->model.sigma_mean);
            }
    double high = centre - sum / weights;
    return 127 * high / hypot(high, a->model.knee);
}

TEST(the_detail_is_grey_less_its_local_mean_compressed)
{
    Rig *rig = rig_new(&(Random){1}, PRESET_DEFAULT, 0);
    Grid grid = rig->problem.grid;
    float *grey = rig_allocate(rig, 1, sizeof *grey);
    DetailArguments arguments = {grid, grey, rig_allocate(rig, 1, 1), rig->problem.model.detail};
    FOR_EACH_PIXEL(x, y)
        grey[y * grid.pitch + x] = 128 + 0.3F * (float)rig->details[0][y][x];
    FOR_EACH_ISA(isa) {
        run_on_grid(&rig->backend, RUN_extract_detail, &arguments, grid, 1);
        FOR_EACH_PIXEL(x, y)
            assert_near((int8_t)arguments.detail[y * grid.pitch + x], detail_of(&arguments, x, y),
                        0.51);
    }
    rig_free(rig);
}

/* Of a byte that holds half the cost; state 1 is visible. */
static double density(const ViewModel *model, int state, int byte)
{
    double sigma = model->sigma_cost, cost = 2 * byte / 255.0;
    double area = sigma * sqrt(M_PI / 2) * erf(M_SQRT2 / sigma);
    return state ? exp(-0.5 * pow(cost / sigma, 2)) / area : model->occluded_density;
}

/* The chain's evidence for a state at a row, from that row to one end of the column. */
static double message(const InferArguments *a, const uint8_t *costs, int row, int direction,
                      int state)
{
    double belief[2] = {1, 1}, change = a->model.change;
    for (int y = direction > 0 ? RIG_HEIGHT - 1 : 0; y != row; y -= direction) {
        double hidden = belief[0] * density(&a->model, 0, costs[y * a->grid.pitch]);
        double visible = belief[1] * density(&a->model, 1, costs[y * a->grid.pitch]);
        belief[0] = (1 - change) * hidden + change * visible;
        belief[1] = (1 - change) * visible + change * hidden;
    }
    return belief[state];
}

static double visibility_of(const InferArguments *a, const uint8_t *costs, int y, double before)
{
    double joint[2];
    for (int state = 0; state < 2; state++) {
        double same = state ? before : 1 - before;
        joint[state] = message(a, costs, y, -1, state) * message(a, costs, y, 1, state) *
                       density(&a->model, state, costs[y * a->grid.pitch]) *
                       (a->persistence * same + (1 - a->persistence) * (1 - same));
    }
    return joint[1] / (joint[0] + joint[1]);
}

TEST(visibility_is_the_posterior_of_the_chain_and_the_last_inference)
{
    Random random = {2};
    Rig *rig = rig_new(&random, PRESET_PAPER, 0);
    Grid grid = rig->problem.grid;
    uint8_t *costs = rig->problem.prior, *before = rig_allocate(rig, 1, 1);
    InferArguments arguments = {grid, costs, rig->problem.visibility, rig->problem.model.views,
                                0.8F};
    FOR_EACH_PIXEL(x, y) {
        costs[y * grid.pitch + x] = (uint8_t)(random_below(&random, 90) + (x + y) / 9 % 2 * 80);
        before[y * grid.pitch + x] = (uint8_t)(1 + random_below(&random, 254));
    }
    FOR_EACH_ISA(isa) {
        memcpy(arguments.visibility, before, (size_t)grid.pitch * grid.height);
        rig->backend.run(RUN_infer_visibility, &arguments, (Launch){grid.width, 1, 1});
        FOR_EACH_PIXEL(x, y) {
            int at = y * grid.pitch + x;
            assert_near(arguments.visibility[at] / 255.0,
                        visibility_of(&arguments, costs + x, y, before[at] / 255.0), 0.005);
        }
    }
    rig_free(rig);
}

/* Solves the normal equations of (t, a, b) by Cramer's rule. The slopes are damped. */
static double smoothed_disparity(const Rig *rig, int x, int y, int stride)
{
    SmoothModel model = rig->problem.model.smooth;
    int pitch = rig->problem.grid.pitch, here = y * pitch + x;
    ExactPlane plane = plane_at(&rig->surface, here);
    double firmness = firmness_at(&rig->surface, here);
    double tolerance = model.tolerance + model.tolerance_loose / sqrt(firmness + 0.12);
    Vec3 one = {0, 0, 0}, across = one, down = one, errors = one;
    for (int i = 0; i < 25; i++) {
        int column = i % 5 - 2, row = i / 5 - 2, dx = column * stride, dy = row * stride;
        if (!inside(x + dx, y + dy))
            continue;
        int at = here + dy * pitch + dx;
        double error = rig->surface.disparity[at] -
                       (plane.disparity + plane.slope_x * dx + plane.slope_y * dy);
        double likeness =
            bell(colour_gap(rig, here, at), model.sigma_likeness) + model.least_likeness;
        Vec3 terms = vec_scale((Vec3){1, column, row},
                               firmness_at(&rig->surface, at) * likeness * bell(error, tolerance));
        one = vec_add(one, terms), errors = vec_add(errors, vec_scale(terms, error));
        across = vec_add(across, vec_scale(terms, column)),
        down = vec_add(down, vec_scale(terms, row));
    }
    across.y += 0.06 * one.x, down.z += 0.06 * one.x;
    double shift = vec_dot(errors, vec_cross(across, down)) / vec_dot(one, vec_cross(across, down));
    double fitted = 1 / (1 / (model.trust * one.x) + model.curvature * stride * stride);
    return plane.disparity + shift * fitted / (fitted + firmness);
}

TEST(smoothing_moves_each_pixel_towards_its_weighted_plane_fit)
{
    Rig *rig = rig_new(&(Random){3}, PRESET_DEFAULT, 0.5);
    Grid grid = rig->problem.grid;
    SmoothArguments arguments = {
        grid, rig->problem.reference, rig->surface, rig_surface(rig), rig->problem.model, 3};
    FOR_EACH_ISA(isa) {
        run_on_grid(&rig->backend, RUN_smooth_surface, &arguments, grid, 1);
        FOR_EACH_PIXEL(x, y)
            assert_near(arguments.to.disparity[y * grid.pitch + x],
                        smoothed_disparity(rig, x, y, arguments.stride), 1e-4);
    }
    rig_free(rig);
}

TEST(depth_codes_keep_depths_of_any_scale_and_drop_what_is_none)
{
    Random random = {4};
    Backend backend = cpu_backend();
    const float unknown[] = {0, -1, NAN, INFINITY, -INFINITY};
    for (int power = -20; power <= 20; power += 10) {
        Raster depth = raster_new(99, 1, 1, SAMPLE_F32);
        for (int i = 0; i < depth.width; i++)
            depth.f32[i] =
                i < 5 ? unknown[i] : (float)(pow(10, power) * random_between(&random, 1, 50));
        DepthCodes map = upload_depth_codes(&backend, &depth);
        for (int i = 0; i < depth.width; i++) {
            union {
                int32_t bits;
                float depth;
            } decoded = {map.first + map.codes[i] * map.step};
            if (i < 5)
                assert_int_equal(map.codes[i], 0);
            else
                assert_near(decoded.depth / depth.f32[i], 1, 1e-4);
        }
        backend.release(map.codes);
        raster_free(&depth);
    }
}

/* Only the pages that are touched take memory. */
TEST(layers_may_lie_beyond_four_gigabytes)
{
    Grid grid = grid_of(20000, 12000);
    size_t layer = (size_t)grid.pitch * grid.height, size = KERNEL_SOURCES * layer;
    uint8_t *layers = mmap(NULL, size, PROT_READ | PROT_WRITE,
                           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    assert_true(layers != MAP_FAILED && size - layer > UINT32_MAX);
    Rig *rig = rig_new(&(Random){5}, PRESET_DEFAULT, 0);
    SurfaceArguments arguments = {rig->problem, rig->surface, 0};
    arguments.problem.grid = grid;
    arguments.problem.source_count = KERNEL_SOURCES;
    arguments.problem.visibility = arguments.problem.prior = layers;
    FOR_EACH_ISA(isa) {
        layers[size - layer + 5] = 0;
        rig->backend.run(RUN_start_at_random, &arguments, (Launch){16, 1, 1});
        assert_int_equal(layers[size - layer + 5], 255);
    }
    rig_free(rig);
    munmap(layers, size);
}

TEST(each_instruction_set_solves_a_known_scene)
{
    Backend backend = cpu_backend();
    FOR_EACH_ISA(isa)
        assert_ok(self_test(&backend));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_detail_is_grey_less_its_local_mean_compressed),
        cmocka_unit_test(visibility_is_the_posterior_of_the_chain_and_the_last_inference),
        cmocka_unit_test(smoothing_moves_each_pixel_towards_its_weighted_plane_fit),
        cmocka_unit_test(depth_codes_keep_depths_of_any_scale_and_drop_what_is_none),
        cmocka_unit_test(layers_may_lie_beyond_four_gigabytes),
        cmocka_unit_test(each_instruction_set_solves_a_known_scene),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
