/* Three cameras in a row look at a slanted plane with a pattern of waves. */
#include "mvs/engine/selftest.h"

#include "base/memory.h"
#include "mvs/engine/layers.h"
#include "mvs/engine/solver.h"
#include "mvs/engine/transfer.h"

enum { VIEWS = 3, WIDTH = 96, HEIGHT = 48, BORDER = 12, NEEDED_PERCENT = 90 };

static Pinhole camera_of(int view)
{
    double side = view == 0 ? 0 : view == 1 ? 0.5 : -0.5;
    return (Pinhole){WIDTH,
                     HEIGHT,
                     100,
                     100,
                     0.5 * WIDTH,
                     0.5 * HEIGHT,
                     {{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}}, {side, 0, 0}}};
}

/* Where a pixel's ray meets the plane z = 4 + 0.3 x + 0.2 y. */
static Vec3 point_at(const Pinhole *camera, int x, int y)
{
    Vec3 ray = pinhole_lift(camera, x + 0.5, y + 0.5, 1), shift = camera->pose.translation;
    return vec_subtract(vec_scale(ray, (4 - 0.3 * shift.x) / (1 - 0.3 * ray.x - 0.2 * ray.y)),
                        shift);
}

static void render(const Pinhole *camera, Raster *image, Raster *depth)
{
    *image = raster_new(WIDTH, HEIGHT, 1, SAMPLE_U8);
    *depth = raster_new(WIDTH, HEIGHT, 1, SAMPLE_F32);
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        Vec3 p = point_at(camera, i % WIDTH, i / WIDTH);
        double grey = 128;
        for (int wave = 1; wave <= 9; wave++)
            grey += 8 * sin((4 + 3.1 * wave) * (p.x * cos(2.4 * wave) + p.y * sin(2.4 * wave)));
        image->u8[i] = (uint8_t)grey;
        depth->f32[i] = (float)p.z;
    }
}

static int percent_right(const float *found, const float *truth)
{
    int right = 0;
    for (int y = BORDER; y < HEIGHT - BORDER; y++)
        for (int i = y * WIDTH + BORDER; i < (y + 1) * WIDTH - BORDER; i++)
            right += fabsf(found[i] - truth[i]) < 0.025F * truth[i];
    return 100 * right / ((WIDTH - 2 * BORDER) * (HEIGHT - 2 * BORDER));
}

/* The sources' true depths come in only after the photometric stage. */
static void run_stages(Task *task, Frame *frames, const Raster *images, const Raster *depths,
                       Maps *maps)
{
    Settings settings = settings_for(PRESET_DEFAULT, 0, false);
    settings.coarsest_side = WIDTH / 2;
    task->settings = &settings;
    for (int i = 0; i < VIEWS; i++)
        frames[i].pyramid = pyramid_build(task->backend, &settings, &images[i]);
    colours_build(task->backend, &settings, &images[0], &(Raster){0}, task->colours);
    solve_from_scratch(task, maps);

    settings = settings_for(PRESET_DEFAULT, 0, true);
    for (int i = 0; i < VIEWS; i++)
        frames[i].depth = upload_depth_codes(task->backend, &depths[i]);
    colours_build(task->backend, &settings, &images[0], &(Raster){0}, task->colours);
    solve_from_maps(task, maps);
    colours_build(task->backend, &settings, &images[0], &(Raster){0}, task->colours);
    filter_maps(task, maps);
    task->settings = NULL;
}

bool self_test(const Backend *backend)
{
    Frame frames[VIEWS];
    Raster images[VIEWS], depths[VIEWS], found = raster_zeroed(WIDTH, HEIGHT, 1, SAMPLE_F32);
    for (int i = 0; i < VIEWS; i++) {
        frames[i] = (Frame){.camera = camera_of(i)};
        render(&frames[i].camera, &images[i], &depths[i]);
    }
    Task task = {backend,
                 .reference = &frames[0],
                 .sources = {&frames[1], &frames[2]},
                 .source_count = VIEWS - 1,
                 .near = 2,
                 .far = 8};
    Maps maps = {.visibility_channels = 1, .source_bits = {1, 2}};
    run_stages(&task, frames, images, depths, &maps);
    backend->download(found.data, maps.depth, raster_bytes(&found));
    int right = percent_right(found.f32, depths[0].f32);
    maps_release(backend, &maps);
    raster_free(&found);
    for (int i = 0; i < VIEWS; i++) {
        frame_free(backend, &frames[i]);
        raster_free(&images[i]);
        raster_free(&depths[i]);
    }
    return backend->finish() &&
           (right >= NEEDED_PERCENT || fail("it gets only %d%% of a known scene right", right));
}
