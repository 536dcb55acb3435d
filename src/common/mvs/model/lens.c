/* Every model but the equirectangular one maps (u, v) = (X/Z, Y/Z), of radius r, in three steps.
 *
 * 1. Its family scales the point: by 1 (perspective), atan(r)/r (fisheye),
 *    atan(2r tan(a/2))/(ra) (FOV), 2/(1 + sqrt(1 - 4ar^2)) (division) or
 *    1/(a sqrt(br^2 + 1) + 1 - a) (unified).
 * 2. With s the squared radius of the result (x, y), the point becomes
 *        (x, y) (1 + k1 s + ... + k6 s^6) / (1 + d1 s + d2 s^2 + d3 s^3)
 *        + (2 p1 xy + p2 (s + 2x^2), 2 p2 xy + p1 (s + 2y^2))
 *        + (sx1 s + sx2 s^2, sy1 s + sy2 s^2).
 *    One model takes the last two lines at the point that the first has scaled.
 * 3. The pixel is (fx x + cx, fy y + cy). */
#include "mvs/model/lens.h"

#include "base/error.h"
#include "image/raster.h"

#include <strings.h>

typedef enum { PERSPECTIVE, FISHEYE, FISHEYE_RADIAL_FIRST, FOV, DIVISION, UNIFIED, SPHERE } Family;

#define ONE_FOCAL TERM_F, TERM_CX, TERM_CY
#define TWO_FOCALS TERM_FX, TERM_FY, TERM_CX, TERM_CY
#define OPENCV_TERMS TWO_FOCALS, TERM_K1, TERM_K2, TERM_P1, TERM_P2

static const struct {
    const char *name;
    Family family;
    LensTerm terms[LENS_MAX_PARAMETERS + 1];
} models[LENS_MODELS] = {
    {"SIMPLE_PINHOLE", PERSPECTIVE, {ONE_FOCAL}},
    {"PINHOLE", PERSPECTIVE, {TWO_FOCALS}},
    {"SIMPLE_RADIAL", PERSPECTIVE, {ONE_FOCAL, TERM_K1}},
    {"RADIAL", PERSPECTIVE, {ONE_FOCAL, TERM_K1, TERM_K2}},
    {"OPENCV", PERSPECTIVE, {OPENCV_TERMS}},
    {"OPENCV_FISHEYE", FISHEYE, {TWO_FOCALS, TERM_K1, TERM_K2, TERM_K3, TERM_K4}},
    {"FULL_OPENCV", PERSPECTIVE, {OPENCV_TERMS, TERM_K3, TERM_D1, TERM_D2, TERM_D3}},
    {"FOV", FOV, {TWO_FOCALS, TERM_A}},
    {"SIMPLE_RADIAL_FISHEYE", FISHEYE, {ONE_FOCAL, TERM_K1}},
    {"RADIAL_FISHEYE", FISHEYE, {ONE_FOCAL, TERM_K1, TERM_K2}},
    {"THIN_PRISM_FISHEYE", FISHEYE, {OPENCV_TERMS, TERM_K3, TERM_K4, TERM_SX1, TERM_SY1}},
    {"RAD_TAN_THIN_PRISM_FISHEYE",
     FISHEYE_RADIAL_FIRST,
     {TWO_FOCALS, TERM_K1, TERM_K2, TERM_K3, TERM_K4, TERM_K5, TERM_K6, TERM_P2, TERM_P1, TERM_SX1,
      TERM_SX2, TERM_SY1, TERM_SY2}},
    {"SIMPLE_DIVISION", DIVISION, {ONE_FOCAL, TERM_A}},
    {"DIVISION", DIVISION, {TWO_FOCALS, TERM_A}},
    {"SIMPLE_FISHEYE", FISHEYE, {ONE_FOCAL}},
    {"FISHEYE", FISHEYE, {TWO_FOCALS}},
    {"EUCM", UNIFIED, {TWO_FOCALS, TERM_A, TERM_B}},
    {"EQUIRECTANGULAR", SPHERE, {TERM_FX, TERM_FY}}, /* the pixels in 360 and 180 degrees */
};

int lens_model_named(const char *name)
{
    for (int model = 0; model < LENS_MODELS; model++)
        if (strcasecmp(models[model].name, name) == 0)
            return model;
    return -1;
}

const char *lens_model_name(int model)
{
    return models[model].name;
}

int lens_parameter_count(int model)
{
    int count = 0;
    while (models[model].terms[count] != TERM_NONE)
        count++;
    return count;
}

static bool is_count(double value)
{
    return value >= 0 && value < 1e15 && value == floor(value);
}

bool lens_make(int model, double width, double height, const double *parameters, Lens *lens)
{
    const double shortest_focal = 1, largest = 1e9;
    if (!is_count(width) || !is_count(height))
        return fail("%gx%g is not the size of an image", width, height);
    if (!raster_check_size((int64_t)width, (int64_t)height, 1))
        return false;
    *lens = (Lens){.model = model, .width = (int)width, .height = (int)height};
    for (int i = 0; i < lens_parameter_count(model); i++) {
        if (!(fabs(parameters[i]) < largest))
            return fail("the camera has a parameter of %g", parameters[i]);
        lens->term[models[model].terms[i]] = parameters[i];
    }
    if (models[model].terms[0] == TERM_F)
        lens->term[TERM_FX] = lens->term[TERM_FY] = lens->term[TERM_F];
    double focal = MIN(lens->term[TERM_FX], lens->term[TERM_FY]);
    return focal >= shortest_focal || fail("the camera has a focal length of %g pixels", focal);
}

void lens_parameters(const Lens *lens, double parameters[LENS_MAX_PARAMETERS])
{
    for (int i = 0; i < lens_parameter_count(lens->model); i++)
        parameters[i] = lens->term[models[lens->model].terms[i]];
}

bool lenses_equal(const Lens *a, const Lens *b)
{
    for (int term = 0; term < LENS_TERMS; term++)
        if (a->term[term] != b->term[term])
            return false;
    return a->model == b->model && a->width == b->width && a->height == b->height;
}

bool lens_is_pinhole(const Lens *lens)
{
    Family family = models[lens->model].family;
    for (int term = TERM_K1; term <= TERM_A; term++)
        if (fabs(lens->term[term]) > 1e-12)
            return false;
    return family != FISHEYE && family != FISHEYE_RADIAL_FIRST && family != SPHERE;
}

Pinhole lens_pinhole(const Lens *lens)
{
    const double *t = lens->term;
    const Pose origin = {{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}}, {0, 0, 0}};
    return (Pinhole){lens->width, lens->height, t[TERM_FX], t[TERM_FY],
                     t[TERM_CX],  t[TERM_CY],   origin};
}

static double family_scale(const Lens *lens, double r2)
{
    const double a = lens->term[TERM_A], b = lens->term[TERM_B], r = MAX(sqrt(r2), 1e-12);
    switch (models[lens->model].family) {
    case FISHEYE:
    case FISHEYE_RADIAL_FIRST:
        return atan(r) / r;
    case FOV:
        return a == 0 ? 1 : atan(2 * r * tan(a / 2)) / (r * a);
    case DIVISION:
        return 2 / (1 + sqrt(1 - 4 * a * r2));
    case UNIFIED:
        return 1 / (a * sqrt(b * r2 + 1) + 1 - a);
    default:
        return 1;
    }
}

/* 1 + c[0] s + c[1] s^2 + ... */
static double series(const double *c, int count, double s)
{
    double sum = 0;
    while (count--)
        sum = (sum + c[count]) * s;
    return 1 + sum;
}

static Vec2 decentring(const double *t, Vec2 p)
{
    double s = p.x * p.x + p.y * p.y, xy = 2 * p.x * p.y;
    return (Vec2){
        t[TERM_P1] * xy + t[TERM_P2] * (s + 2 * p.x * p.x) + (t[TERM_SX1] + t[TERM_SX2] * s) * s,
        t[TERM_P2] * xy + t[TERM_P1] * (s + 2 * p.y * p.y) + (t[TERM_SY1] + t[TERM_SY2] * s) * s};
}

Vec2 lens_project(const Lens *lens, Vec3 ray)
{
    const double *t = lens->term;
    Family family = models[lens->model].family;
    if (family == SPHERE)
        return (Vec2){t[TERM_FX] * (0.5 + atan2(ray.x, ray.z) / (2 * M_PI)),
                      t[TERM_FY] * (0.5 + atan2(ray.y, hypot(ray.x, ray.z)) / M_PI)};
    double u = ray.x / ray.z, v = ray.y / ray.z, scale = family_scale(lens, u * u + v * v);
    Vec2 p = {u * scale, v * scale};
    double s = p.x * p.x + p.y * p.y;
    double radial = series(&t[TERM_K1], 6, s) / series(&t[TERM_D1], 3, s);
    Vec2 scaled = {p.x * radial, p.y * radial};
    Vec2 shift = decentring(t, family == FISHEYE_RADIAL_FIRST ? scaled : p);
    return (Vec2){t[TERM_FX] * (scaled.x + shift.x) + t[TERM_CX],
                  t[TERM_FY] * (scaled.y + shift.y) + t[TERM_CY]};
}

/* Newton's method from the axis outwards, in steps short enough not to cross a fold. */
Vec2 lens_unproject(const Lens *lens, Vec2 pixel)
{
    const double h = 1e-6, close_enough = 1e-6, longest_step = 0.5;
    Vec2 p = {0, 0};
    for (int iteration = 0; iteration < 50; iteration++) {
        Vec2 at = lens_project(lens, (Vec3){p.x, p.y, 1}), miss = {pixel.x - at.x, pixel.y - at.y};
        if (fabs(miss.x) + fabs(miss.y) < close_enough)
            return p;
        Vec2 right = lens_project(lens, (Vec3){p.x + h, p.y, 1});
        Vec2 below = lens_project(lens, (Vec3){p.x, p.y + h, 1});
        double a = right.x - at.x, b = below.x - at.x, c = right.y - at.y, d = below.y - at.y;
        double determinant = (a * d - b * c) / h;
        if (!(determinant > 0))
            break;
        Vec2 step = {(d * miss.x - b * miss.y) / determinant,
                     (a * miss.y - c * miss.x) / determinant};
        double share = MIN(1, longest_step / hypot(step.x, step.y));
        p = (Vec2){p.x + share * step.x, p.y + share * step.y};
    }
    return (Vec2){NAN, NAN};
}
