#include "sparse.h"

#include "base/memory.h"
#include "base/output.h"
#include "mvs/model/colmap.h"

enum { FARTHEST_PARTNER = 40 };

typedef struct {
    char *text;
    size_t size;
    FILE *file;
    int count;
} Observations;

typedef struct {
    const Survey *survey;
    Observations *observations; /* for each view */
    int points;
} Writer;

char *shot_name(int index, const char *extension)
{
    return format_text("%04d.%s", index, extension);
}

static bool observes(const Shot *shot, Vec3 point, Vec3 normal, Vec2 *at)
{
    Vec3 offset = vec_subtract(point, shot->sight.eye), ray = vec_unit(offset);
    Vec3 local = pose_apply(&shot->pose, point);
    *at = lens_project(&shot->lens, local);
    return (shot->lens.model == LENS_EQUIRECTANGULAR || local.z > 0.5 * vec_length(local)) &&
           at->x > 0 && at->y > 0 && at->x < shot->lens.width && at->y < shot->lens.height &&
           vec_dot(ray, normal) < -0.15 &&
           trace(&shot->sight, ray).distance > 0.999 * vec_length(offset);
}

/* Features lie on texture, and are matched less often between views that are far apart. */
static void write_point(Writer *w, int view, Random *random, FILE *file)
{
    const Survey *s = w->survey;
    const Shot *shot = &s->shots[view];
    double x = random_between(random, 0, shot->lens.width);
    Vec3 ray = shot_ray(shot, x, random_between(random, 0, shot->lens.height));
    Hit hit = trace(&shot->sight, ray);
    if (!hit.solid || hit.solid->only_view >= 0 || hit.solid->paint.contrast < 0.02)
        return;
    Vec3 point = vec_add(shot->sight.eye, vec_scale(ray, hit.distance));
    int observers[2 * FARTHEST_PARTNER + 1], count = 0;
    Vec2 at[2 * FARTHEST_PARTNER + 1];
    for (int v = MAX(view - FARTHEST_PARTNER, 0); v <= view + FARTHEST_PARTNER && v < s->count;
         v++) {
        double cosine = vec_dot(ray, vec_unit(vec_subtract(point, s->shots[v].sight.eye)));
        if (cosine > random_between(random, 0.7, 1) &&
            observes(&s->shots[v], point, hit.normal, &at[count]))
            observers[count++] = v;
    }
    if (count < 2)
        return;
    point = vec_add(point, vec_scale(ray, hit.distance * random_between(random, -0.002, 0.002)));
    point = vec_add(vec_scale(point, s->unit), s->origin);
    fprintf(file, "%d %.17g %.17g %.17g 128 128 128 0.5", ++w->points, point.x, point.y, point.z);
    for (int i = 0; i < count; i++) {
        Observations *seen = &w->observations[observers[i]];
        fprintf(seen->file, "%s%.2f %.2f %d", seen->count ? " " : "", at[i].x, at[i].y, w->points);
        fprintf(file, " %d %d", observers[i] + 1, seen->count++);
    }
    fputc('\n', file);
}

static void write_points(Writer *w, int view, FILE *file)
{
    Random random = random_keyed(w->survey->shots[view].seed, UINT64_MAX);
    for (int i = 0; i < w->survey->points; i++)
        write_point(w, view, &random, file);
}

static void write_camera(Writer *w, int view, FILE *file)
{
    const Lens *lens = &w->survey->shots[view].lens;
    double parameters[LENS_MAX_PARAMETERS];
    lens_parameters(lens, parameters);
    fprintf(file, "%d %s %d %d", view + 1, lens_model_name(lens->model), lens->width, lens->height);
    for (int i = 0; i < lens_parameter_count(lens->model); i++)
        fprintf(file, " %.17g", parameters[i]);
    fputc('\n', file);
}

static void write_image(Writer *w, int view, FILE *file)
{
    const Pose *pose = &w->survey->shots[view].pose;
    Vec3 t = vec_subtract(vec_scale(pose->translation, w->survey->unit),
                          mat_apply(pose->rotation, w->survey->origin));
    double q[4];
    char *name = shot_name(view, w->survey->extension);
    quaternion_of_rotation(pose->rotation, q);
    fflush(w->observations[view].file);
    fprintf(file, "%d %.17g %.17g %.17g %.17g %.17g %.17g %.17g %d %s\n%s\n", view + 1, q[0], q[1],
            q[2], q[3], t.x, t.y, t.z, view + 1, name, w->observations[view].text);
    free(name);
}

static bool write_file(Writer *w, const char *folder, const char *name,
                       void (*write_view)(Writer *, int, FILE *))
{
    Output output;
    char *path = format_text("%s/sparse/%s", folder, name);
    bool ok = make_parent_folders(path) && output_open(&output, path);
    free(path);
    for (int view = 0; ok && view < w->survey->count; view++)
        write_view(w, view, output.file);
    return ok && output_close(&output, true);
}

bool write_sparse_model(const Survey *survey, const char *folder)
{
    Writer w = {survey, allocate(survey->count, sizeof(Observations)), 0};
    for (Observations *o = w.observations; o < w.observations + survey->count; o++)
        o->file = allocated(open_memstream(&o->text, &o->size));
    bool ok = write_file(&w, folder, "cameras.txt", write_camera) &&
              write_file(&w, folder, "points3D.txt", write_points) &&
              write_file(&w, folder, "images.txt", write_image);
    for (Observations *o = w.observations; o < w.observations + survey->count; o++) {
        fclose(o->file);
        free(o->text);
    }
    free(w.observations);
    return ok;
}
