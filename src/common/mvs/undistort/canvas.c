/* A view keeps the photograph's focal length, so the centre keeps its detail, and takes the largest
 * rectangle that the photograph fills. To find it, rays fan out from the axis until they leave the
 * photograph; the first to leave by each edge bounds that side. A side spans at most 60 degrees:
 * beyond that a pinhole image only stretches a few pixels over many. */
#include "mvs/undistort/canvas.h"

#include "base/memory.h"

enum { LEFT, RIGHT, TOP, BOTTOM, SIDES, INSIDE = -1, FOLDED = -2 };
enum { DIRECTIONS = 120 };

#define WIDEST_SIDE RADIANS(60)
#define WIDEST_CORNER RADIANS(68)
#define FACE_HALF_ANGLE RADIANS(48)

static const Mat3 no_turn = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

static Vec3 ray_at(double direction, double angle)
{
    return (Vec3){tan(angle) * cos(direction), tan(angle) * sin(direction), 1};
}

static double radius_of(const Lens *lens, Vec2 pixel)
{
    return hypot(pixel.x - lens->term[TERM_CX], pixel.y - lens->term[TERM_CY]);
}

/* The side by which a ray has left the photograph, or INSIDE, or FOLDED. */
static int classify(const Lens *lens, double direction, double angle)
{
    Vec2 at = lens_project(lens, ray_at(direction, angle));
    Vec2 further = lens_project(lens, ray_at(direction, angle + 1e-5));
    if (at.x < 0 || at.x > lens->width)
        return at.x < 0 ? LEFT : RIGHT;
    if (at.y < 0 || at.y > lens->height)
        return at.y < 0 ? TOP : BOTTOM;
    return radius_of(lens, further) > radius_of(lens, at) ? INSIDE : FOLDED;
}

/* Gives the widest angle that is INSIDE, and what lies just beyond it. */
static double find_border(const Lens *lens, double direction, int *beyond)
{
    double inner = 0, step = RADIANS(2);
    while ((*beyond = classify(lens, direction, inner + step)) == INSIDE)
        if ((inner += step) > WIDEST_CORNER)
            return inner;
    for (int halving = 0; halving < 20; halving++) {
        step /= 2;
        int state = classify(lens, direction, inner + step);
        if (state == INSIDE)
            inner += step;
        else
            *beyond = state;
    }
    return inner;
}

/* How far from the axis each side of the rectangle lies, at depth 1. */
static void find_sides(const Lens *lens, double sides[SIDES], double *reach)
{
    double extent[SIDES] = {0};
    for (int side = 0; side < SIDES; side++)
        sides[side] = tan(WIDEST_SIDE);
    for (int i = 0; i < DIRECTIONS; i++) {
        int beyond;
        double direction = 2 * M_PI * i / DIRECTIONS;
        Vec3 ray = ray_at(direction, find_border(lens, direction, &beyond));
        const double distances[SIDES] = {-ray.x, ray.x, -ray.y, ray.y};
        for (int side = 0; side < SIDES; side++)
            extent[side] = MAX(extent[side], distances[side]);
        if (beyond >= 0)
            sides[beyond] = MIN(sides[beyond], distances[beyond]);
        if (beyond == FOLDED)
            *reach = MIN(*reach, ray.x * ray.x + ray.y * ray.y);
    }
    for (int side = 0; side < SIDES; side++)
        sides[side] = MIN(sides[side], extent[side]);
}

static Canvas plain_canvas(const Lens *lens)
{
    return (Canvas){.camera = lens_pinhole(lens), .lens = *lens, .reach = INFINITY, .scale = 1};
}

/* Gives the length of an axis, at most twice the photograph's, and moves its centre. */
static int fit_axis(double before, double after, int length, double *centre)
{
    *centre = MIN(before, length);
    return (int)(*centre + MIN(after, length));
}

static bool fit_canvas(Canvas *canvas)
{
    Pinhole *c = &canvas->camera;
    double sides[SIDES];
    if (classify(&canvas->lens, 0, 0) >= 0)
        return fail("the principal point of a distorted camera lies outside the image");
    find_sides(&canvas->lens, sides, &canvas->reach);
    c->width = fit_axis(c->fx * sides[LEFT], c->fx * sides[RIGHT], c->width, &c->cx);
    c->height = fit_axis(c->fy * sides[TOP], c->fy * sides[BOTTOM], c->height, &c->cy);
    return (c->width >= MAX(canvas->lens.width / 8, 1) &&
            c->height >= MAX(canvas->lens.height / 8, 1)) ||
           fail("the camera's distortion is absurd: it leaves %dx%d pixels", c->width, c->height);
}

static const struct {
    const char *name;
    Vec3 right, forward;
} faces[MAX_CANVASES] = {{"front", {1, 0, 0}, {0, 0, 1}},  {"right", {0, 0, -1}, {1, 0, 0}},
                         {"back", {-1, 0, 0}, {0, 0, -1}}, {"left", {0, 0, 1}, {-1, 0, 0}},
                         {"up", {1, 0, 0}, {0, -1, 0}},    {"down", {1, 0, 0}, {0, 1, 0}}};

int canvas_facing(const Lens *lens, Vec3 ray)
{
    int best = 0;
    for (int i = 1; lens->model == LENS_EQUIRECTANGULAR && i < MAX_CANVASES; i++)
        if (vec_dot(ray, faces[i].forward) > vec_dot(ray, faces[best].forward))
            best = i;
    return best;
}

/* The faces of a cube, with some overlap, at the panorama's resolution. */
static int plan_faces(const Lens *lens, Canvas canvases[MAX_CANVASES])
{
    double focal = lens->width / (2 * M_PI), half = ceil(focal * tan(FACE_HALF_ANGLE));
    for (int i = 0; i < MAX_CANVASES; i++) {
        Mat3 turn = {
            {faces[i].right, vec_cross(faces[i].forward, faces[i].right), faces[i].forward}};
        canvases[i] = plain_canvas(lens);
        canvases[i].camera =
            (Pinhole){2 * (int)half, 2 * (int)half, focal, focal, half, half, {turn, {0, 0, 0}}};
        canvases[i].face = faces[i].name;
    }
    return MAX_CANVASES;
}

static bool limit_size(Canvas *canvas, int max_size)
{
    Pinhole *c = &canvas->camera;
    if (max_size && MAX(c->width, c->height) > max_size) {
        canvas->scale = (double)max_size / MAX(c->width, c->height);
        *c = pinhole_within(c, max_size);
    }
    return (MAX(c->width, c->height) <= MAX_SIDE && raster_check_size(c->width, c->height, 1)) ||
           fail("a view of %dx%d is too large: use --max-size", c->width, c->height);
}

bool canvases_plan(const Lens *lens, int max_size, Canvas canvases[MAX_CANVASES], int *count)
{
    bool panorama = lens->model == LENS_EQUIRECTANGULAR;
    canvases[0] = plain_canvas(lens);
    *count = panorama ? plan_faces(lens, canvases) : 1;
    bool ok = panorama || lens_is_pinhole(lens) || fit_canvas(&canvases[0]);
    for (int i = 0; ok && i < *count; i++)
        ok = limit_size(&canvases[i], max_size);
    return ok;
}

static Vec2 to_photograph(const void *context, Vec2 position)
{
    const Canvas *canvas = context;
    Vec3 ray = pinhole_lift(&canvas->camera, position.x, position.y, 1);
    if (ray.x * ray.x + ray.y * ray.y > canvas->reach)
        return (Vec2){NAN, NAN};
    return lens_project(&canvas->lens, mat_apply(mat_transpose(canvas->camera.pose.rotation), ray));
}

static Vec2 to_canvas(const void *context, Vec2 position)
{
    const Canvas *canvas = context;
    Vec2 ray = lens_unproject(&canvas->lens, position);
    Vec3 at = pinhole_project(&canvas->camera, (Vec3){ray.x, ray.y, 1});
    return (Vec2){at.x, at.y};
}

/* A panorama's mapping jumps at its seam and poles, so it is computed for every pixel. */
Warp canvas_from_photograph(const Canvas *canvas)
{
    const Pinhole *c = &canvas->camera;
    return (Warp){c->width,
                  c->height,
                  canvas->lens.width,
                  canvas->lens.height,
                  to_photograph,
                  canvas,
                  canvas->face ? 1 : warp_step(c->fx)};
}

Warp photograph_from_canvas(const Canvas *canvas)
{
    const Lens *lens = &canvas->lens;
    return (Warp){lens->width,
                  lens->height,
                  canvas->camera.width,
                  canvas->camera.height,
                  to_canvas,
                  canvas,
                  warp_step(lens->term[TERM_FX] / 4)};
}

void canvas_store(const Canvas *canvas, Record *record)
{
    const Lens *lens = &canvas->lens;
    double parameters[LENS_MAX_PARAMETERS];
    if (lens_is_pinhole(lens) && canvas->scale == 1)
        return;
    lens_parameters(lens, parameters);
    record_set_text(record, "lens", lens_model_name(lens->model));
    record_set_ints(record, "lens_size", 2, (int[]){lens->width, lens->height});
    record_set_reals(record, "lens_parameters", lens_parameter_count(lens->model), parameters);
}

static bool load_lens(const Record *record, Lens *lens)
{
    char *name;
    double size[2], parameters[LENS_MAX_PARAMETERS];
    if (!record_get_text(record, "lens", &name))
        return false;
    int model = lens_model_named(name);
    free(name);
    if (model < 0 || model == LENS_EQUIRECTANGULAR)
        return fail("%s", model < 0
                              ? "'lens' is not a known camera model"
                              : "a face of a panorama has no pixel grid of its own to return to");
    return record_get_reals(record, "lens_size", 2, size) &&
           record_get_reals(record, "lens_parameters", lens_parameter_count(model), parameters) &&
           lens_make(model, size[0], size[1], parameters, lens);
}

bool canvas_load(Canvas *canvas, const View *view)
{
    const Pinhole *c = &view->camera;
    *canvas = (Canvas){.camera = *c, .reach = INFINITY, .scale = 1};
    canvas->camera.pose = (Pose){no_turn, {0, 0, 0}};
    return (record_find(&view->record, "lens")
                ? load_lens(&view->record, &canvas->lens)
                : lens_make(LENS_PINHOLE, c->width, c->height,
                            (double[]){c->fx, c->fy, c->cx, c->cy}, &canvas->lens)) ||
           fail_in_view(view);
}
