#include "mvs/eval/truth.h"

#include "base/memory.h"
#include "image/codec.h"
#include "mvs/model/text.h"

static bool on_surface(float depth)
{
    return depth > 0 && depth < INFINITY;
}

static Vec3 lift(const TrueView *view, const Pose *to_world, int x, int y)
{
    float depth = view->depth.f32[(size_t)y * view->depth.width + x];
    return pose_apply(to_world, pinhole_lift(&view->camera, x + 0.5, y + 0.5, depth));
}

/* Begins with the view that saw the previous point. */
static bool seen_elsewhere(const Truth *truth, const TrueView *view, Vec3 point, int *other)
{
    for (int tried = 0; tried < truth->count; tried++, *other = (*other + 1) % truth->count) {
        const Pinhole *camera = &truth->views[*other].camera;
        if (camera != &view->camera &&
            pinhole_sees(camera, pinhole_project(camera, pose_apply(&camera->pose, point))))
            return true;
    }
    return false;
}

static void mark_wanted(const Truth *truth, TrueView *view)
{
    const int width = view->depth.width;
    Pose to_world = pose_inverse(&view->camera.pose);
    view->wanted = raster_new(width, view->depth.height, 1, SAMPLE_U8);
#pragma omp parallel for schedule(dynamic, 16)
    for (int y = 0; y < view->depth.height; y++)
        for (int x = 0, other = 0; x < width; x++)
            view->wanted.u8[(size_t)y * width + x] =
                on_surface(view->depth.f32[(size_t)y * width + x]) &&
                seen_elsewhere(truth, view, lift(view, &to_world, x, y), &other);
}

bool read_depth_map(const char *path, Raster *depth)
{
    return image_read(path, depth) && ((depth->type == SAMPLE_F32 && depth->channels == 1) ||
                                       fail("%s is not one channel of float32", path));
}

static bool read_true_depth(const Truth *truth, const char *path, TrueView *view)
{
    if (!read_depth_map(path, &view->depth))
        return false;
    if (view->depth.width != view->camera.width || view->depth.height != view->camera.height)
        return fail("%s is %dx%d, but its camera is %dx%d", path, view->depth.width,
                    view->depth.height, view->camera.width, view->camera.height);
    mark_wanted(truth, view);
    return true;
}

static bool read_true_depths(const char *scene, Truth *truth)
{
    char *folder = format_text("%s/gt", scene);
    bool ok = true, any = false;
    for (int i = 0; ok && i < truth->count; i++) {
        char *path = find_depth_map(folder, truth->views[i].name);
        ok = !path || read_true_depth(truth, path, &truth->views[i]);
        any = any || path;
        free(path);
    }
    free(folder);
    return ok && any;
}

static bool place_cameras(Truth *truth)
{
    const Photo *photos = truth->model.photos;
    truth->count = truth->model.photo_count;
    truth->views = allocate(truth->count, sizeof *truth->views);
    truth->origin = pose_inverse(&(Pose){photos->rotation, photos->translation}).translation;
    for (int i = 0; i < truth->count; i++) {
        if (!lens_is_pinhole(&photos[i].lens))
            return fail("the camera of %s is distorted, and truth must be pinhole", photos[i].name);
        Pose pose = {photos[i].rotation, photos[i].translation};
        truth->views[i] = (TrueView){photos[i].name, lens_pinhole(&photos[i].lens), {0}, {0}};
        truth->views[i].camera.pose = (Pose){pose.rotation, pose_apply(&pose, truth->origin)};
    }
    return true;
}

static bool read_tolerance(const char *folder, double tolerance[TOLERANCES])
{
    Text text;
    bool ok = text_open(&text, folder, "tolerance");
    for (int i = 0; ok && i < TOLERANCES; i++) {
        text_has_more(&text);
        ok = text_numbers(&text, &tolerance[i], 1);
    }
    return text_close(&text, ok && ((tolerance[FINE] > 0 && tolerance[COARSE] >= tolerance[FINE] &&
                                     isfinite(tolerance[COARSE])) ||
                                    fail("these are not a fine and a coarse distance")));
}

bool truth_read(const char *folder, const double tolerance[TOLERANCES], Truth *truth)
{
    *truth = (Truth){.tolerance = {tolerance[FINE], tolerance[COARSE]}};
    return model_read(&(ModelPaths){.model = folder, .cameras_only = true}, &truth->model) &&
           place_cameras(truth) &&
           (tolerance[FINE] > 0 || read_tolerance(folder, truth->tolerance)) &&
           read_true_depths(folder, truth);
}

void truth_free(Truth *truth)
{
    for (int i = 0; i < truth->count; i++) {
        raster_free(&truth->views[i].depth);
        raster_free(&truth->views[i].wanted);
    }
    free(truth->views);
    model_free(&truth->model);
}

Points truth_points(const Truth *truth, bool wanted_only)
{
    size_t pixels = 0;
    for (int i = 0; i < truth->count; i++)
        pixels += raster_pixels(&truth->views[i].depth);
    Points points = {allocate_pixels(pixels, sizeof(Point)), 0};
    for (const TrueView *view = truth->views; view < truth->views + truth->count; view++) {
        Pose to_world = pose_inverse(&view->camera.pose);
        for (size_t y = 0, at = 0; y < (size_t)view->depth.height; y++)
            for (int x = 0; x < view->depth.width; x++, at++)
                if (wanted_only ? view->wanted.u8[at] : on_surface(view->depth.f32[at]))
                    points.items[points.count++] = point_of(lift(view, &to_world, x, (int)y));
    }
    return points;
}
