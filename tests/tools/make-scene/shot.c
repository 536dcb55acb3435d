#include "shot.h"

#include "base/memory.h"

enum { TILE = 32, CORNERS = TILE + 1 };

Vec3 shot_ray(const Shot *shot, double x, double y)
{
    const Lens *lens = &shot->lens;
    const double *t = lens->term;
    Vec3 ray = {(x - t[TERM_CX]) / t[TERM_FX], (y - t[TERM_CY]) / t[TERM_FY], 1};
    if (lens->model == LENS_EQUIRECTANGULAR) {
        double east = (x / lens->width - 0.5) * 2 * M_PI, south = (y / lens->height - 0.5) * M_PI;
        ray = (Vec3){cos(south) * sin(east), sin(south), cos(south) * cos(east)};
    } else if (lens->model != LENS_PINHOLE) {
        Vec2 plane = lens_unproject(lens, (Vec2){x, y});
        ray = (Vec3){plane.x, plane.y, 1};
    }
    return vec_unit(mat_apply(mat_transpose(shot->pose.rotation), ray));
}

static Vec3 colour_along(const Shot *shot, const Sight *sight, Vec3 ray, Hit hit)
{
    double focal = shot->lens.term[TERM_FX];
    double pixel_angle = (shot->lens.model == LENS_EQUIRECTANGULAR ? 2 * M_PI : 1) / focal;
    return isnan(ray.x) ? (Vec3){0, 0, 0} : shade(sight, ray, hit, pixel_angle, shot->sun);
}

static Vec3 average_over_pixel(const Shot *shot, const Sight *sight, int x, int y)
{
    enum { SIDE = 3 };
    Vec3 sum = {0, 0, 0};
    for (int j = 0; j < SIDE; j++)
        for (int i = 0; i < SIDE; i++) {
            Vec3 ray = shot_ray(shot, x + (i + 0.5) / SIDE, y + (j + 0.5) / SIDE);
            sum = vec_add(sum, colour_along(shot, sight, ray, trace(sight, ray)));
        }
    return vec_scale(sum, 1.0 / (SIDE * SIDE));
}

static void expose(const Shot *shot, Vec3 colour, size_t pixel, Raster *image)
{
    Random random = random_keyed(shot->seed, pixel);
    const double channels[3] = {colour.x, colour.y, colour.z};
    for (int c = 0; c < 3; c++) {
        double noise = random_between(&random, -1.22, 1.22);
        noise += random_between(&random, -1.22, 1.22);
        double level = 255 * shot->exposure * channels[c] + shot->noise * noise + 0.5;
        image->u8[3 * pixel + c] = (uint8_t)CLAMP(level, 0, 255);
    }
}

static Sight sight_of_tile(const Shot *shot, int left, int top)
{
    Vec3 axis = shot_ray(shot, left + TILE / 2.0, top + TILE / 2.0);
    double angle = 0;
    for (int y = top; y <= top + TILE; y += TILE)
        for (int x = left; x <= left + TILE; x += TILE) {
            double to_corner = acos(vec_dot(axis, shot_ray(shot, x, y)));
            angle = isnan(to_corner) ? M_PI : MAX(angle, 1.2 * to_corner);
        }
    return sight_within(&shot->sight, axis, angle);
}

/* A pixel takes more samples only where one of its corners meets another solid than its centre. */
static void render_tile(const Shot *shot, int left, int top, Raster *image, Raster *truth)
{
    Sight sight = sight_of_tile(shot, left, top);
    const Solid *corners[CORNERS][CORNERS];
    for (int j = 0; j < CORNERS; j++)
        for (int i = 0; i < CORNERS; i++)
            corners[j][i] = trace(&sight, shot_ray(shot, left + i, top + j)).solid;
    for (int j = 0, y = top; j < TILE && y < image->height; j++, y++)
        for (int i = 0, x = left; i < TILE && x < image->width; i++, x++) {
            size_t pixel = (size_t)y * image->width + x;
            Vec3 ray = shot_ray(shot, x + 0.5, y + 0.5);
            Hit hit = trace(&sight, ray);
            bool edge = corners[j][i] != hit.solid || corners[j][i + 1] != hit.solid ||
                        corners[j + 1][i] != hit.solid || corners[j + 1][i + 1] != hit.solid;
            expose(shot,
                   edge ? average_over_pixel(shot, &sight, x, y)
                        : colour_along(shot, &sight, ray, hit),
                   pixel, image);
            double z = hit.distance * vec_dot(ray, shot->pose.rotation.row[2]);
            truth->f32[pixel] = z > 0 && !(hit.solid && hit.solid->only_view >= 0) ? (float)z : 0;
        }
    free(sight.solids);
}

void shot_render(const Shot *shot, Raster *image, Raster *truth)
{
    *image = raster_new(shot->lens.width, shot->lens.height, 3, SAMPLE_U8);
    *truth = raster_new(shot->lens.width, shot->lens.height, 1, SAMPLE_F32);
#pragma omp parallel for schedule(dynamic)
    for (int top = 0; top < image->height; top += TILE)
        for (int left = 0; left < image->width; left += TILE)
            render_tile(shot, left, top, image, truth);
}
