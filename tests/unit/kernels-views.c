/* What the kernels compute of a plane and a source: each instruction set gets the same random
 * input, and is compared with a plain statement of the formula in double precision. */
#include "support/probes.h"
#include "support/rig.h"
#include "support/test.h"

enum { TRIALS = 4 };

/* A pixel's place in a source, and how that moves with the pixel. */
typedef struct {
    Vec3 centre, along_x, along_y;
    bool inside, borderline;
} Image;

static Image image_of(const Rig *rig, int source, int x, int y)
{
    const double step = 1e-4;
    ExactPlane plane = plane_at(&rig->surface, y * rig->problem.grid.pitch + x);
    Vec3 centre = rig_project(rig, source, rig_point(rig, x, y, plane, 0, 0));
    Vec3 right = rig_project(rig, source, rig_point(rig, x, y, plane, step, 0));
    Vec3 below = rig_project(rig, source, rig_point(rig, x, y, plane, 0, step));
    double margin =
        MIN(MIN(centre.x, RIG_WIDTH - 1 - centre.x), MIN(centre.y, RIG_HEIGHT - 1 - centre.y)) +
        0.5;
    return (Image){centre, vec_scale(vec_subtract(right, centre), 1 / step),
                   vec_scale(vec_subtract(below, centre), 1 / step), margin > 0,
                   fabs(margin) < 1e-3};
}

static double bilinear(const int8_t image[RIG_HEIGHT][RIG_WIDTH], Vec3 at)
{
    double sum = 0;
    for (int i = 0; i < 4; i++) {
        int column = (int)floor(at.x) + i % 2, row = (int)floor(at.y) + i / 2;
        sum += (1 - fabs(at.x - column)) * (1 - fabs(at.y - row)) *
               image[CLAMP(row, 0, RIG_HEIGHT - 1)][CLAMP(column, 0, RIG_WIDTH - 1)];
    }
    return sum;
}

static double bilateral_cost(const Rig *rig, int source, int x, int y, int spacing, Image image)
{
    WindowModel model = rig->problem.model.window;
    int pitch = rig->problem.grid.pitch, reach = model.side / 2 * spacing;
    double sum = 0, r = 0, s = 0, rr = 0, ss = 0, rs = 0;
    for (int dy = -reach; dy <= reach; dy += spacing)
        for (int dx = -reach; dx <= reach; dx += spacing) {
            if (x + dx < 0 || x + dx >= RIG_WIDTH || y + dy < 0 || y + dy >= RIG_HEIGHT)
                continue;
            double gap = colour_gap(rig, y * pitch + x, (y + dy) * pitch + x + dx);
            double w = exp(-0.5 * (pow(gap / model.sigma_colour, 2) +
                                   pow(hypot(dx, dy) / model.sigma_space, 2)));
            Vec3 offset = vec_add(vec_scale(image.along_x, dx), vec_scale(image.along_y, dy));
            double own = rig->details[0][y + dy][x + dx];
            double other = bilinear(rig->details[1 + source], vec_add(image.centre, offset));
            sum += w, r += w * own, s += w * other;
            rr += w * own * own, ss += w * other * other, rs += w * own * other;
        }
    r /= sum, s /= sum;
    return 1 - (rs / sum - r * s + model.noise) /
                   sqrt((rr / sum - r * r + model.noise) * (ss / sum - s * s + model.noise));
}

static Readings readings_for(Rig *rig)
{
    return (Readings){rig_allocate(rig, 1, 4), rig_allocate(rig, 1, 4),
                      rig_allocate(rig, RIG_SOURCES, 4)};
}

static void check_costs(Rig *rig, int source, int spacing, Readings readings)
{
    double expected[RIG_HEIGHT][RIG_WIDTH];
    int seen = 0;
    FOR_EACH_PIXEL(x, y) {
        Image image = image_of(rig, source, x, y);
        expected[y][x] = image.borderline ? NAN
                         : image.inside   ? bilateral_cost(rig, source, x, y, spacing, image)
                                          : 2;
        seen += image.inside;
    }
    assert_true(seen > RIG_WIDTH * RIG_HEIGHT / 5);
    FOR_EACH_ISA(isa) {
        ISA_PICK(probes)->read(&rig->problem, &rig->surface, source, (Step){.spacing = spacing},
                               readings);
        double sum = 0;
        FOR_EACH_PIXEL(x, y) {
            double error = readings.cost[y * rig->problem.grid.pitch + x] - expected[y][x];
            if (isnan(expected[y][x]))
                continue;
            assert_near(error, 0, 0.1); /* a plain window feels the rounding of positions */
            sum += fabs(error);
        }
        assert_near(sum / seen, 0, 0.002);
    }
}

/* Smooth surfaces take AVX-512's permutes, and scattered ones its gathers. */
TEST(the_cost_is_one_less_the_bilateral_ncc)
{
    Random random = {1};
    for (int trial = 0; trial < TRIALS; trial++) {
        bool paper = trial == 0;
        Rig *rig = rig_new(&random, paper ? PRESET_PAPER : PRESET_DEFAULT, trial % 2 * trial);
        Readings readings = readings_for(rig);
        for (int source = 0; source < RIG_SOURCES; source++)
            check_costs(rig, source, paper ? 1 : 2, readings);
        rig_free(rig);
    }
}

static double round_trip(const Rig *rig, int source, int x, int y, Image image)
{
    Vec3 back = pinhole_project(&rig->frames[0].camera,
                                rig_source_point(rig, source, image.centre.x, image.centre.y));
    return hypot(back.x - x - 0.5, back.y - y - 0.5);
}

TEST(psi_is_the_forward_backward_error)
{
    Random random = {2};
    for (int trial = 0; trial < TRIALS * RIG_SOURCES; trial++) {
        Rig *rig = rig_new(&random, PRESET_DEFAULT, 0);
        Readings readings = readings_for(rig);
        int source = trial % RIG_SOURCES;
        FOR_EACH_ISA(isa) {
            ISA_PICK(probes)->read(&rig->problem, &rig->surface, source, (Step){.spacing = 1},
                                   readings);
            FOR_EACH_PIXEL(x, y) {
                Image image = image_of(rig, source, x, y);
                double found = readings.error[y * rig->problem.grid.pitch + x];
                if (image.inside && !image.borderline)
                    assert_near(found, round_trip(rig, source, x, y, image), 0.002 + 0.03 * found);
                else
                    assert_true(image.borderline || isinf(found));
            }
        }
        rig_free(rig);
    }
}

static double angle_between(Vec3 a, Vec3 b)
{
    return atan2(vec_length(vec_cross(a, b)), vec_dot(a, b));
}

static double product_of_priors(const Rig *rig, int source, int x, int y, Image image)
{
    ViewModel model = rig->problem.model.views;
    ExactPlane plane = plane_at(&rig->surface, y * rig->problem.grid.pitch + x);
    Vec3 point = rig_point(rig, x, y, plane, 0, 0);
    Vec3 normal = vec_cross(vec_subtract(rig_point(rig, x, y, plane, 0, 1), point),
                            vec_subtract(rig_point(rig, x, y, plane, 1, 0), point));
    Vec3 to_source =
        vec_subtract(pose_inverse(&rig->frames[1 + source].camera.pose).translation, point);
    double alpha = angle_between(to_source, vec_scale(point, -1));
    double beta = image.along_x.x * image.along_y.y - image.along_x.y * image.along_y.x;
    double kappa = angle_between(to_source, normal);
    return (1 - pow(1 - MIN(alpha / model.full_angle, 1), 2)) * MIN(beta, 1 / beta) *
           exp(-0.5 * pow(kappa / model.sigma_incident, 2));
}

TEST(the_prior_joins_triangulation_resolution_and_incidence)
{
    Random random = {3};
    for (int trial = 0; trial < TRIALS; trial++) {
        Rig *rig = rig_new(&random, trial % 2 ? PRESET_PAPER : PRESET_DEFAULT, 2);
        SurfaceArguments arguments = {rig->problem, rig->surface, 0};
        Grid grid = rig->problem.grid;
        FOR_EACH_ISA(isa) {
            run_on_grid(&rig->backend, RUN_weigh_priors, &arguments, grid, 1);
            for (int s = 0; s < RIG_SOURCES; s++)
                FOR_EACH_PIXEL(x, y) {
                    Image image = image_of(rig, s, x, y);
                    double found =
                        rig->problem.prior[(s * grid.height + y) * grid.pitch + x] / 255.0;
                    if (!image.borderline)
                        assert_near(found,
                                    image.inside ? product_of_priors(rig, s, x, y, image) : 0,
                                    0.005);
                }
        }
        rig_free(rig);
    }
}

/* Gives each source's mean weight, where the sources' probabilities are as 6 : 1 : 3. */
static Vec3 mean_weights(Rig *rig, int views, Readings readings)
{
    size_t layer = (size_t)rig->problem.grid.pitch * RIG_HEIGHT;
    const int priors[RIG_SOURCES] = {240, 40, 120};
    for (int s = 0; s < RIG_SOURCES; s++) {
        memset(rig->problem.prior + s * layer, priors[s], layer);
        memset(rig->problem.visibility + s * layer, 200, layer);
    }
    ISA_PICK(probes)->read(&rig->problem, &rig->surface, 0, (Step){.views = views, .spacing = 1},
                           readings);
    Vec3 sum = {0, 0, 0};
    FOR_EACH_PIXEL(x, y) {
        const float *weight = readings.weights + y * rig->problem.grid.pitch + x;
        sum = vec_add(sum, (Vec3){weight[0], weight[layer], weight[2 * layer]});
    }
    return vec_scale(sum, 1.0 / (RIG_WIDTH * RIG_HEIGHT));
}

TEST(views_are_drawn_by_their_probability_or_the_likeliest_are_kept)
{
    Rig *rig = rig_new(&(Random){4}, PRESET_DEFAULT, 0);
    Readings readings = readings_for(rig);
    FOR_EACH_ISA(isa) {
        rig->problem.model.views.draws = 2;
        Vec3 drawn = mean_weights(rig, 0, readings);
        assert_near(vec_length(vec_subtract(drawn, (Vec3){0.6, 0.1, 0.3})), 0, 0.015);
        rig->problem.model.views.draws = 0;
        Vec3 kept = mean_weights(rig, 2, readings);
        assert_near(vec_length(vec_subtract(kept, (Vec3){2.0 / 3, 0, 1.0 / 3})), 0, 0.005);
    }
    rig_free(rig);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_cost_is_one_less_the_bilateral_ncc),
        cmocka_unit_test(psi_is_the_forward_backward_error),
        cmocka_unit_test(the_prior_joins_triangulation_resolution_and_incidence),
        cmocka_unit_test(views_are_drawn_by_their_probability_or_the_likeliest_are_kept),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
