#include "rig.h"

#include "base/memory.h"
#include "mvs/engine/transfer.h"

#include <string.h>

static size_t pixel_at(const Rig *rig, int x, int y)
{
    return (size_t)y * rig->problem.grid.pitch + x;
}

static Mat3 random_rotation(Random *random, double roll)
{
    double tilt_x = random_between(random, -0.1, 0.1), tilt_y = random_between(random, -0.1, 0.1);
    Vec3 z = vec_unit((Vec3){tilt_x, tilt_y, 1});
    Vec3 y = vec_unit(vec_cross(z, (Vec3){cos(roll), sin(roll), 0}));
    return (Mat3){{vec_cross(y, z), y, z}};
}

/* The first source stands beside the reference; the later ones are rolled more and more. */
static Pinhole random_camera(Random *random, int view)
{
    double focal = random_between(random, 70, 100), centre = random_between(random, 0.45, 0.55);
    Pinhole camera = {RIG_WIDTH,
                      RIG_HEIGHT,
                      focal,
                      1.03 * focal,
                      centre * RIG_WIDTH,
                      centre * RIG_HEIGHT,
                      {{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}}, {0, 0, 0}}};
    if (view) {
        double angle = random_between(random, 0, 2 * M_PI), baseline = 0.9 / (view * view);
        camera.pose.rotation =
            random_rotation(random, pow(view - 1, 3) * random_between(random, 0.1, 0.4));
        camera.pose.translation =
            (Vec3){baseline * cos(angle), baseline * sin(angle), 0.1 * baseline};
    }
    return camera;
}

/* Waves that are smooth enough for eight bits of a position's fraction. */
static void paint_waves(Random *random, int8_t image[RIG_HEIGHT][RIG_WIDTH])
{
    double waves[4][3];
    for (int i = 0; i < 12; i++)
        waves[i / 3][i % 3] = random_between(random, -0.7, 0.7);
    FOR_EACH_PIXEL(x, y) {
        double sum = random_between(random, -6, 6);
        for (int i = 0; i < 4; i++)
            sum += 28 * sin(waves[i][0] * x + waves[i][1] * y + 9 * waves[i][2]);
        image[y][x] = (int8_t)sum;
    }
}

static void make_frame(Rig *rig, Random *random, int view)
{
    Grid grid = grid_of(RIG_WIDTH, RIG_HEIGHT);
    uint8_t *pixels = allocate(grid.pitch, grid.height);
    paint_waves(random, rig->details[view]);
    for (int y = 0; y < RIG_HEIGHT; y++)
        memcpy(pixels + y * grid.pitch, rig->details[view][y], RIG_WIDTH);
    rig->frames[view] = (Frame){random_camera(random, view), .pyramid = {.count = 1}};
    rig->frames[view].pyramid.textures[0][0] = rig->backend.make_texture(grid, pixels);
    free(pixels);
}

static void paint_reference(Rig *rig, Random *random)
{
    ReferenceArguments arguments = {rig->problem.grid, rig->frames[0].pyramid.textures[0][0],
                                    rig_allocate(rig, 1, 4), rig_allocate(rig, 1, 2)};
    FOR_EACH_PIXEL(x, y)
        arguments.reference[pixel_at(rig, x, y)] = (128 + rig->details[0][y][x] / 8) |
                                                   (120 + random_below(random, 6)) << 8 |
                                                   (90 + x / 9) << 16;
    run_on_grid(&rig->backend, RUN_pack_reference, &arguments, arguments.grid, 1);
    rig->problem.reference = arguments.reference;
    rig->problem.gradient = arguments.gradient;
}

static uint32_t upper_half(double value)
{
    union {
        float real;
        uint32_t bits;
    } number = {(float)value};
    return number.bits >> 16;
}

static double from_upper_half(uint32_t half)
{
    union {
        uint32_t bits;
        float real;
    } number = {half << 16};
    return number.real;
}

static void lay_surface(Rig *rig, Random *random, double scatter)
{
    double a = from_upper_half(upper_half(random_between(random, -0.03, 0.03)));
    double b = from_upper_half(upper_half(random_between(random, -0.03, 0.03)));
    Surface surface = rig->surface = rig_surface(rig);
    FOR_EACH_PIXEL(x, y) {
        size_t at = pixel_at(rig, x, y);
        double stray = x + y ? scatter * random_between(random, -1, 1) : 0;
        surface.disparity[at] =
            (float)(rig->problem.depth_unit / 4 + a * (x - 38) + b * (y - 20) + stray);
        surface.slopes[at] =
            (int32_t)(upper_half(a + 0.02 * stray) | upper_half(b - 0.02 * stray) << 16);
        surface.firmness[at] = (int16_t)upper_half(random_between(random, 0, 3));
    }
}

Vec3 rig_source_point(const Rig *rig, int source, double u, double v)
{
    const Pinhole *camera = &rig->frames[1 + source].camera;
    Pose back = pose_inverse(&camera->pose);
    ExactPlane plane = plane_at(&rig->surface, 0);
    plane.disparity += rig->depth_gap;
    Vec3 corner = rig_point(rig, 0, 0, plane, 0, 0);
    Vec3 normal = vec_cross(vec_subtract(rig_point(rig, 0, 0, plane, 9, 0), corner),
                            vec_subtract(rig_point(rig, 0, 0, plane, 0, 9), corner));
    Vec3 ray = mat_apply(back.rotation, pinhole_lift(camera, u + 0.5, v + 0.5, 1));
    double depth = vec_dot(normal, vec_subtract(corner, back.translation)) / vec_dot(normal, ray);
    return vec_add(back.translation, vec_scale(ray, depth));
}

static void render_depths(Rig *rig, int source)
{
    Raster depth = raster_new(RIG_WIDTH, RIG_HEIGHT, 1, SAMPLE_F32);
    FOR_EACH_PIXEL(u, v)
        depth.f32[v * RIG_WIDTH + u] =
            (float)rig_project(rig, source, rig_source_point(rig, source, u, v)).z;
    rig->problem.sources[source].depth = upload_depth_codes(&rig->backend, &depth);
    rig->memory[rig->allocations++] = rig->problem.sources[source].depth.codes;
    raster_free(&depth);
}

Rig *rig_new(Random *random, Preset preset, double scatter)
{
    Rig *rig = allocate(1, sizeof *rig);
    rig->backend = cpu_backend();
    rig->settings = settings_for(preset, 0, false);
    rig->depth_gap = random_between(random, -0.5, 0.5);
    for (int view = 0; view <= RIG_SOURCES; view++)
        make_frame(rig, random, view);
    Task task = {&rig->backend,   &rig->settings,
                 &rig->frames[0], {&rig->frames[1], &rig->frames[2], &rig->frames[3]},
                 RIG_SOURCES,     .near = 2,
                 .far = 8};
    rig->problem = problem_of(&task, 0, false);
    rig->problem.visibility = rig_allocate(rig, RIG_SOURCES, 1);
    rig->problem.prior = rig_allocate(rig, RIG_SOURCES, 1);
    paint_reference(rig, random);
    lay_surface(rig, random, scatter);
    for (int source = 0; source < RIG_SOURCES; source++)
        render_depths(rig, source);
    return rig;
}

void rig_free(Rig *rig)
{
    for (int view = 0; view <= RIG_SOURCES; view++)
        pyramid_free(&rig->backend, &rig->frames[view].pyramid);
    for (int i = 0; i < rig->allocations; i++)
        rig->backend.release(rig->memory[i]);
    free(rig);
}

/* The padding is filled with NaNs, which no result may depend on. */
void *rig_allocate(Rig *rig, int layers, size_t size)
{
    Grid grid = rig->problem.grid;
    void *memory = rig->memory[rig->allocations++] =
        allocate_layers(&rig->backend, grid, layers, size);
    return memset(memory, 0xff, (size_t)grid.pitch * grid.height * layers * size);
}

Surface rig_surface(Rig *rig)
{
    return (Surface){rig_allocate(rig, 1, 4), rig_allocate(rig, 1, 4), rig_allocate(rig, 1, 2)};
}

ExactPlane plane_at(const Surface *surface, size_t at)
{
    uint32_t slopes = (uint32_t)surface->slopes[at];
    return (ExactPlane){surface->disparity[at], from_upper_half(slopes),
                        from_upper_half(slopes >> 16)};
}

double firmness_at(const Surface *surface, size_t at)
{
    return from_upper_half((uint16_t)surface->firmness[at]);
}

double colour_gap(const Rig *rig, size_t at, size_t other)
{
    int sum = 0;
    for (int shift = 0; shift < 24; shift += 8)
        sum += abs((rig->problem.reference[at] >> shift & 255) -
                   (rig->problem.reference[other] >> shift & 255));
    return sum;
}

Vec3 rig_point(const Rig *rig, int x, int y, ExactPlane plane, double dx, double dy)
{
    double disparity = plane.disparity + plane.slope_x * dx + plane.slope_y * dy;
    return pinhole_lift(&rig->frames[0].camera, x + dx + 0.5, y + dy + 0.5,
                        rig->problem.depth_unit / disparity);
}

Vec3 rig_project(const Rig *rig, int source, Vec3 point)
{
    const Pinhole *camera = &rig->frames[1 + source].camera;
    return vec_subtract(pinhole_project(camera, pose_apply(&camera->pose, point)),
                        (Vec3){0.5, 0.5, 0});
}
