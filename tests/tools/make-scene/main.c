#include "base/jobs.h"
#include "base/memory.h"
#include "base/output.h"
#include "base/tool.h"
#include "image/codec.h"
#include "sparse.h"

#include <omp.h>
#include <string.h>

static const char *const formats[] = {"jpg", "png", "tif", NULL};
static bool (*const writers[])(const char *, const Raster *) = {image_write_jpeg, image_write_png,
                                                                image_write_tiff};

static int kind, format, views = 8, points = 400, model = LENS_PINHOLE;
static double step, noise = 1.5, exposure_range = 0.15, unit = 1, origin[3];
static double lens_terms[LENS_MAX_PARAMETERS];
static bool lens_given, roll, no_truth;
static TextList sizes;

static bool parse_lens(const char *text)
{
    char *name = format_text("%.*s", (int)strcspn(text, ","), text);
    const char *numbers = text + strlen(name);
    model = lens_model_named(name);
    free(name);
    lens_given = model >= 0 && *numbers &&
                 parse_numbers(numbers + 1, lens_parameter_count(model), lens_terms);
    return lens_given || fail("'%s' is not a camera model with its parameters", text);
}

static bool parse_origin(const char *text)
{
    return parse_numbers(text, 3, origin) || fail("'%s' is not X,Y,Z", text);
}

static const Option options[] = {
    {"kind", NULL, "what the world holds (default yard)", .choice = &kind, .choices = kind_names},
    {"views", "N", "how many (default 8)", .integer = &views, .minimum = 1, .maximum = 100000},
    {"size", "WxH", "of the images (default 640x480); several take turns", .list = &sizes},
    {"step", "DEGREES", "between views", .real = &step, .maximum = 180},
    {"lens", "MODEL,P,...", "one of COLMAP's cameras (default: a pinhole)", .parse = parse_lens},
    {"roll", NULL, "hold every other camera upside down", .flag = &roll},
    {"points", "N", "sparse points to try for in each view (default 400)", .integer = &points,
     .maximum = 1e6},
    {"noise", "LEVELS", "in the images (default 1.5)", .real = &noise, .maximum = 255},
    {"exposure", "SHARE", "by which light varies (default 0.15)", .real = &exposure_range,
     .maximum = 1},
    {"format", NULL, "of the images (default jpg)", .choice = &format, .choices = formats},
    {"origin", "X,Y,Z", "where the scene lies in the model", .parse = parse_origin},
    {"unit", "LENGTH", "a metre, in the model's units", .real = &unit, .minimum = 1e-9,
     .maximum = 1e9},
    {"no-truth", NULL, "leave out gt/", .flag = &no_truth},
    {0},
};

static const Tool tool = {"make-scene", "FOLDER",
                          "Renders a seeded scene: sparse/, images/, gt/ and tolerance.",
                          TAKES_SEED, options};

static bool choose_lens(int view, Lens *lens)
{
    char *end;
    double width = strtod(sizes.count ? sizes.items[view % sizes.count] : "640x480", &end);
    double height = *end == 'x' ? strtod(end + 1, NULL) : 0, focal = 0.85 * MAX(width, height);
    const double pinhole[] = {focal, focal, 0.505 * width, 0.49 * height};
    return lens_make(model, width, height, lens_given ? lens_terms : pinhole, lens);
}

static bool plan_shot(const World *world, int view, Shot *shot)
{
    static const Mat3 half_turn = {{{-1, 0, 0}, {0, -1, 0}, {0, 0, 1}}};
    Random random = random_keyed(world->seed + 2, view);
    Pose pose = world_camera(world, view);
    if (roll && view % 2)
        pose =
            (Pose){mat_multiply(half_turn, pose.rotation), mat_apply(half_turn, pose.translation)};
    shot->pose = pose;
    shot->sight = sight_of_view(world, view, pose_inverse(&pose).translation);
    shot->sun = vec_unit((Vec3){0.5 + exposure_range * random_between(&random, -1, 1), -0.6, 0.7});
    shot->exposure = 1 + exposure_range * random_between(&random, -1, 1);
    shot->noise = noise;
    shot->seed = random_bits(&random);
    return choose_lens(view, &shot->lens);
}

typedef struct {
    const char *folder;
    Shot *shots;
} Studio;

static bool save(const Studio *studio, const char *part, char *name, const Raster *raster,
                 bool (*write)(const char *, const Raster *))
{
    char *path = format_text("%s/%s/%s", studio->folder, part, name);
    bool ok = write(path, raster);
    free(path);
    free(name);
    return ok;
}

static bool render_view(void *context, int view, int worker)
{
    const Studio *studio = context;
    Raster image, truth;
    (void)worker;
    shot_render(&studio->shots[view], &image, &truth);
    for (size_t i = 0; i < raster_pixels(&truth); i++)
        truth.f32[i] *= (float)unit;
    bool ok = save(studio, "images", shot_name(view, formats[format]), &image, writers[format]) &&
              (no_truth || save(studio, "gt", shot_name(view, "tif"), &truth, image_write_tiff));
    raster_free(&image);
    raster_free(&truth);
    return ok;
}

static bool write_tolerance(const World *world, const char *folder)
{
    Output output;
    char *path = format_text("%s/tolerance", folder);
    bool ok = output_open(&output, path);
    free(path);
    if (ok)
        fprintf(output.file, "%g %g\n", world->tolerance[0] * unit, world->tolerance[1] * unit);
    return output_close(&output, ok);
}

int main(int argc, char **argv)
{
    const CommonOptions *common = tool_start(&tool, argc, argv);
    if (common->arguments.count != 1)
        tool_usage_error("name one folder");
    World world = world_make((Kind)kind, common->seed, views, step);
    Studio studio = {common->arguments.items[0], allocate(views, sizeof(Shot))};
    Survey survey = {
        studio.shots, views, formats[format], points, {origin[0], origin[1], origin[2]}, unit};
    bool ok = true;
    for (int view = 0; ok && view < views; view++)
        ok = plan_shot(&world, view, &studio.shots[view]);
    ok = ok && write_sparse_model(&survey, studio.folder) &&
         write_tolerance(&world, studio.folder) &&
         jobs_run(&(Jobs){views, omp_get_max_threads(), 0, &studio, render_view, NULL});
    for (int view = 0; view < views; view++)
        free(studio.shots[view].sight.solids);
    free(studio.shots);
    free(world.solids);
    return tool_finish(ok);
}
