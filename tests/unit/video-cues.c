/* The filters, the flow and the atoms, with each instruction set. */
#include "support/test.h"

#include "image/filters.h"
#include "vseg/flow/flow.h"
#include "vseg/graph/sets.h"
#include "vseg/pool/watershed.h"

enum { WIDTH = 131, HEIGHT = 75, RIM = 14 };

/* A smooth random pattern, moved and brightened. */
static Plane pattern(int seed, double dx, double dy, double brightness)
{
    Plane grey = plane_zeroed(WIDTH, HEIGHT);
    Random random = random_keyed(seed, 0);
    for (int wave = 0; wave < 12; wave++) {
        double pitch = 0.06 * pow(1.25, wave), angle = random_between(&random, 0, 2 * M_PI);
        double along_x = pitch * cos(angle), along_y = pitch * sin(angle);
        for (int y = 0; y < HEIGHT; y++)
            for (int x = 0; x < WIDTH; x++)
                plane_row(&grey, y)[x] +=
                    (float)(brightness / 12 +
                            9 * sin(along_x * (x - dx) + along_y * (y - dy) + wave));
    }
    plane_extend(&grey, PLANE_MARGIN);
    return grey;
}

static double flow_error(int seed, double dx, double dy)
{
    FlowPyramid from = flow_pyramid_new(pattern(seed, 0, 0, 120));
    FlowPyramid to = flow_pyramid_new(pattern(seed, dx, dy, 130));
    Flow flow = flow_between(&from, &to);
    double sum = 0;
    for (int y = RIM; y < HEIGHT - RIM; y++)
        for (int x = RIM; x < WIDTH - RIM; x++)
            sum += hypot(plane_row(&flow.u, y)[x] - dx, plane_row(&flow.v, y)[x] - dy);
    flow_free(&flow);
    flow_pyramid_free(&from);
    flow_pyramid_free(&to);
    return sum / ((WIDTH - 2 * RIM) * (HEIGHT - 2 * RIM));
}

TEST(the_flow_finds_a_shift_despite_a_change_of_brightness)
{
    for (Isa isa = ISA_SCALAR; isa <= isa_widest(); isa++) {
        assert_ok(isa_choose(isa_names[isa]));
        for (int seed = 0; seed < 3; seed++)
            assert_near(flow_error(seed, 7.3 - 5.1 * seed, 2.4 * seed - 1.6), 0, 0.15);
    }
}

TEST(lab_has_the_textbook_values)
{
    uint8_t bytes[][4] = {{255, 255, 255}, {0}, {255, 0, 0}, {0, 0, 255}, {119, 119, 119}};
    const float expected[][3] = {
        {100, 0, 0}, {0}, {53.24F, 80.09F, 67.2F}, {32.3F, 79.19F, -107.86F}, {50.03F, 0, 0}};
    Raster rgbx = {COUNT_OF(bytes), 1, 4, SAMPLE_U8, .data = bytes};
    for (Isa isa = ISA_SCALAR; isa <= isa_widest(); isa++) {
        Plane lab[3];
        assert_ok(isa_choose(isa_names[isa]));
        filters()->to_lab(&rgbx, lab);
        for (int x = 0; x < rgbx.width; x++)
            for (int c = 0; c < 3; c++)
                assert_near(lab[c].origin[x], expected[x][c], 0.3);
        planes_free(lab, 3);
    }
}

static bool in_disc(int x, int y)
{
    return hypot(x - 60, y - 37) < 25;
}

/* A disc of 60 on a ground of 20, with noise of 2 either way. */
static void noisy_disc(int seed, Plane lab[3])
{
    Random random = random_keyed(seed, 0);
    for (int c = 0; c < 3; c++) {
        lab[c] = plane_new(WIDTH, HEIGHT);
        for (int y = 0; y < HEIGHT; y++)
            for (int x = 0; x < WIDTH; x++)
                plane_row(&lab[c], y)[x] =
                    (float)((in_disc(x, y) ? 60 : 20) + random_between(&random, -2, 2));
        plane_extend(&lab[c], PLANE_MARGIN);
    }
}

TEST(the_bilateral_filter_removes_noise_and_keeps_an_edge)
{
    for (Isa isa = ISA_SCALAR; isa <= isa_widest(); isa++) {
        Plane noisy[3], smooth[3];
        double sum = 0;
        assert_ok(isa_choose(isa_names[isa]));
        noisy_disc(0, noisy);
        filters()->bilateral(noisy, 6, smooth);
        for (int y = 0; y < HEIGHT; y++) {
            for (int x = 0; x < WIDTH; x++) {
                assert_near(plane_row(smooth, y)[x], in_disc(x, y) ? 60 : 20, 2);
                sum += fabsf(plane_row(smooth, y)[x] - (in_disc(x, y) ? 60.0F : 20.0F));
            }
        }
        assert_near(sum / (WIDTH * HEIGHT), 0, 0.4);
        planes_free(noisy, 3);
        planes_free(smooth, 3);
    }
}

static int connected_parts(const uint16_t *map)
{
    int *parts = sets_new(WIDTH * HEIGHT);
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        if (i % WIDTH && map[i] == map[i - 1])
            sets_join(parts, i, i - 1);
        if (i >= WIDTH && map[i] == map[i - WIDTH])
            sets_join(parts, i, i - WIDTH);
    }
    int count = sets_to_labels(parts, WIDTH * HEIGHT);
    free(parts);
    return count;
}

TEST(atoms_are_connected_and_keep_to_one_side_of_an_edge)
{
    for (int seed = 0; seed < 5; seed++) {
        Plane lab[3];
        noisy_disc(seed, lab);
        Atoms atoms = watershed(lab);
        atoms_measure(&atoms);
        assert_in_range(WIDTH * HEIGHT / atoms.count, 16, 100);
        assert_int_equal(connected_parts(atoms.map.u16), atoms.count);
        int *inside = allocate(atoms.count, sizeof *inside), strays = 0;
        for (int i = 0; i < WIDTH * HEIGHT; i++)
            inside[atoms.map.u16[i]] += in_disc(i % WIDTH, i / WIDTH);
        for (int i = 0; i < atoms.count; i++)
            strays += (int)fminf((float)inside[i], atoms.shapes[i].area - (float)inside[i]);
        assert_in_range(strays, 0, 10);
        free(inside);
        atoms_free(&atoms);
        planes_free(lab, 3);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_flow_finds_a_shift_despite_a_change_of_brightness),
        cmocka_unit_test(lab_has_the_textbook_values),
        cmocka_unit_test(the_bilateral_filter_removes_noise_and_keeps_an_edge),
        cmocka_unit_test(atoms_are_connected_and_keep_to_one_side_of_an_edge),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
