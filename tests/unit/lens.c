#include "mvs/model/colmap.h"
#include "mvs/undistort/canvas.h"

#include "support/test.h"

#define ONE 410, 322, 236
#define TWO 410, 420, 322, 236

/* Where pycolmap 4.2.1 puts the point (1.2, -0.7, 2), for each model in the order of its number. */
static const struct {
    const char *name;
    double parameters[LENS_MAX_PARAMETERS];
    Vec2 pixel;
} cases[LENS_MODELS] = {
    {"SIMPLE_PINHOLE", {ONE}, {568, 92.5}},
    {"PINHOLE", {TWO}, {568, 89}},
    {"SIMPLE_RADIAL", {ONE, -0.1}, {556.1305, 99.423875}},
    {"RADIAL", {ONE, -0.1, 0.02}, {557.2759067, 98.7557211}},
    {"OPENCV", {TWO, -0.1, 0.02, 0.003, -0.004}, {554.7872067, 97.0305496}},
    {"OPENCV_FISHEYE", {TWO, 0.05, -0.02, 0.01, -0.003}, {540.4806848, 105.4444688}},
    {"FULL_OPENCV",
     {TWO, -0.1, 0.02, 0.003, -0.004, 0.01, 0.05, -0.02, 0.006},
     {550.4125275, 99.6446872}},
    {"FOV", {TWO, 0.9}, {554.5788623, 97.0199481}},
    {"SIMPLE_RADIAL_FISHEYE", {ONE, 0.05}, {540.9691084, 108.2680201}},
    {"RADIAL_FISHEYE", {ONE, 0.05, -0.02}, {540.3849310, 108.6087902}},
    {"THIN_PRISM_FISHEYE",
     {TWO, 0.05, -0.02, 0.003, -0.004, 0.01, -0.003, 0.005, -0.006},
     {539.3351661, 105.7548778}},
    {"RAD_TAN_THIN_PRISM_FISHEYE",
     {TWO, 0.05, -0.02, 0.01, -0.003, 0.002, -0.001, 0.003, -0.004, 0.005, -0.002, -0.006, 0.001},
     {542.8545248, 103.1632830}},
    {"SIMPLE_DIVISION", {ONE, -0.15}, {552.3843705, 101.6091172}},
    {"DIVISION", {TWO, -0.15}, {552.3843705, 98.3312908}},
    {"SIMPLE_FISHEYE", {ONE}, {537.0067531, 110.5793940}},
    {"FISHEYE", {TWO}, {537.0067531, 107.5203548}},
    {"EUCM", {TWO, 0.6, 1.1}, {537.3472766, 107.3168713}},
    {"EQUIRECTANGULAR", {640, 480}, {375.0466783, 195.4515080}},
};

static Lens lens_of(int model)
{
    Lens lens;
    assert_int_equal(lens_model_named(cases[model].name), model);
    assert_ok(lens_make(model, 640, 480, cases[model].parameters, &lens));
    return lens;
}

TEST(every_lens_projects_as_colmap_does)
{
    for (int model = 0; model < LENS_MODELS; model++) {
        Lens lens = lens_of(model);
        Vec2 pixel = lens_project(&lens, (Vec3){1.2, -0.7, 2});
        assert_near(pixel.x, cases[model].pixel.x, 1e-6);
        assert_near(pixel.y, cases[model].pixel.y, 1e-6);
    }
}

TEST(unprojection_inverts_projection)
{
    Random random = {1};
    for (int i = 0; i < 100 * LENS_EQUIRECTANGULAR; i++) {
        Lens lens = lens_of(i / 100);
        Vec3 ray = {random_between(&random, -0.8, 0.8), random_between(&random, -0.6, 0.6), 1};
        Vec2 back = lens_unproject(&lens, lens_project(&lens, ray));
        assert_near(hypot(back.x - ray.x, back.y - ray.y), 0, 1e-7);
    }
}

/* In a ramp each sample tells its own position. */
static void check_warped_ramp(const Canvas *canvas)
{
    enum { SCALE = 100 };
    Raster ramp = raster_new(640, 480, 2, SAMPLE_U16);
    for (size_t i = 0; i < 2 * raster_pixels(&ramp); i++)
        ramp.u16[i] = (uint16_t)(SCALE * (i % 2 ? i / 2 / 640 : i / 2 % 640) + SCALE / 2);
    size_t blanks;
    Warp warp = canvas_from_photograph(canvas);
    Raster view = warp_bilinear(&warp, &ramp, &blanks);
    assert_true(blanks < raster_pixels(&view) / 1000);
    for (int y = 3; y < view.height - 3; y += 7)
        for (int x = 3; x < view.width - 3; x += 7) {
            Vec2 at = lens_project(&canvas->lens, pinhole_lift(&canvas->camera, x + .5, y + .5, 1));
            const uint16_t *sample = view.u16 + 2 * ((size_t)y * view.width + x);
            assert_near(sample[0], SCALE * at.x, 0.04 * SCALE);
            assert_near(sample[1], SCALE * at.y, 0.04 * SCALE);
        }
    raster_free(&ramp);
    raster_free(&view);
}

TEST(views_sample_the_photograph_where_the_lens_says)
{
    for (int model = 0, count; model < LENS_EQUIRECTANGULAR; model++) {
        Canvas canvases[MAX_CANVASES];
        Lens lens = lens_of(model);
        assert_ok(canvases_plan(&lens, 0, canvases, &count));
        assert_in_range(canvases[0].camera.width, 640, 1280);
        check_warped_ramp(&canvases[0]);
    }
}

TEST(a_wide_fisheye_keeps_120_degrees)
{
    Canvas canvases[MAX_CANVASES];
    Lens lens;
    int count;
    assert_ok(lens_make(lens_model_named("radial_fisheye"), 512, 512,
                        (double[]){150, 256, 256, 0, 0}, &lens));
    assert_ok(canvases_plan(&lens, 0, canvases, &count));
    const Pinhole *c = &canvases[0].camera;
    assert_near(2 * atan(c->width / (2 * c->fx)), RADIANS(120), RADIANS(1));
}

TEST(absurd_lenses_are_refused)
{
    Lens lens;
    assert_fails(lens_make(0, 640, 480, (double[]){0, 320, 240}, &lens), "focal length");
    assert_fails(lens_make(0, 640, 480, (double[]){500, NAN, 240}, &lens), "nan");
    assert_fails(lens_make(0, 1e6, 1e6, (double[]){500, 320, 240}, &lens), "megapixels");
}

TEST(quaternions_survive_a_round_trip)
{
    Random random = {2};
    for (int i = 0; i < 1000; i++) {
        double q[4], back[4], dot = 0, norm = 0;
        for (int k = 0; k < 4; k++)
            q[k] = k == i % 8 ? 0 : random_between(&random, -2, 2);
        quaternion_of_rotation(rotation_of_quaternion(q), back);
        for (int k = 0; k < 4; k++)
            dot += q[k] * back[k], norm += q[k] * q[k];
        assert_near(fabs(dot), sqrt(norm), 1e-12);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_lens_projects_as_colmap_does),
        cmocka_unit_test(unprojection_inverts_projection),
        cmocka_unit_test(views_sample_the_photograph_where_the_lens_says),
        cmocka_unit_test(a_wide_fisheye_keeps_120_degrees),
        cmocka_unit_test(absurd_lenses_are_refused),
        cmocka_unit_test(quaternions_survive_a_round_trip),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
