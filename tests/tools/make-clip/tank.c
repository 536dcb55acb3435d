#include "tank.h"

#include "base/random.h"

#include <string.h>

/* The backdrop reaches this far beyond the picture, for the camera to sway. */
#define MARGIN 0.2

static Vec3 mix(Vec3 a, Vec3 b, double share)
{
    share = CLAMP(share, 0, 1);
    return vec_add(vec_scale(a, 1 - share), vec_scale(b, share));
}

static double lattice(uint64_t seed, double x, double y)
{
    Random random = {seed * 0x10001000193U + (uint64_t)(int64_t)(x * 7919 + y * 15485863)};
    return random_between(&random, -1, 1);
}

static double noise(uint64_t seed, double x, double y)
{
    double i = floor(x), j = floor(y), u = x - i, v = y - j;
    u = u * u * (3 - 2 * u);
    v = v * v * (3 - 2 * v);
    return (1 - v) * ((1 - u) * lattice(seed, i, j) + u * lattice(seed, i + 1, j)) +
           v * ((1 - u) * lattice(seed, i, j + 1) + u * lattice(seed, i + 1, j + 1));
}

static double grain(uint64_t seed, double x, double y)
{
    return 0.5 * noise(seed, 14 * x, 14 * y) + 0.4 * noise(seed + 1, 37 * x, 37 * y) +
           0.3 * noise(seed + 2, 85 * x, 85 * y);
}

static Vec3 backdrop_at(uint64_t seed, double x, double y)
{
    Vec3 colour = mix((Vec3){0.25, 0.6, 0.72}, (Vec3){0.05, 0.25, 0.45}, y + 0.1);
    double reef =
        y - 0.5 - 0.2 * noise(seed + 3, 2.5 * x, 0) - 0.08 * grain(seed + 4, x / 2, y / 2);
    colour =
        mix(colour,
            mix((Vec3){0.2, 0.25, 0.38}, (Vec3){0.45, 0.3, 0.42}, noise(seed + 5, 7 * x, 7 * y)),
            150 * reef);
    double weed = noise(seed + 6, 30 * x + sin(11 * y), 1.5 * y) + 0.7 * noise(seed + 7, 3 * x, 0);
    colour = mix(colour, (Vec3){0.15, 0.48, 0.25}, 12 * (weed + y - 1.2));
    colour =
        mix(colour, (Vec3){0.72, 0.66, 0.48}, 90 * (y - 0.85 - 0.05 * noise(seed + 8, 3 * x, 0)));
    return vec_scale(colour, 1 + 0.2 * grain(seed, x, y));
}

/* How far inside the outline a point is. The fish lies from -1 to 1, with its head at 1. */
static double inside_fish(double u, double v, double plumpness)
{
    double body = plumpness * (1 - hypot((u - 0.25) / 0.72, v / plumpness));
    double tail = MIN(MIN(u + 0.82 + 0.35 * fabs(v), -0.3 - u), 0.04 - 0.72 * (u + 0.38) - fabs(v));
    double fin =
        0.12 * (1 - hypot((u - 0.1 - 0.6 * (v + plumpness)) / 0.27, (v + plumpness) / 0.15));
    return MAX(body, MAX(tail, fin));
}

static void set_texel(const Raster *texture, int x, int y, Vec3 colour, double cover)
{
    const float texel[] = {(float)colour.x, (float)colour.y, (float)colour.z, (float)cover};
    memcpy(texture->f32 + 4 * ((size_t)y * texture->width + x), texel, sizeof texel);
}

static Raster skin_new(Random *random, int length, bool camouflaged)
{
    static const Vec3 palette[] = {{1, 0.5, 0.1},   {0.98, 0.85, 0.2}, {0.9, 0.2, 0.2},
                                   {0.9, 0.9, 0.9}, {0.6, 0.3, 0.8},   {0.15, 0.15, 0.2}};
    Raster skin = raster_new(length, length, 4, SAMPLE_F32);
    uint64_t seed = random_bits(random) >> 32;
    int first = random_below(random, 5), second = (first + 1 + random_below(random, 5)) % 6;
    double plumpness = random_between(random, 0.3, 0.48), stripes = random_between(random, 8, 16);
    for (int y = 0; y < length; y++) {
        for (int x = 0; x < length; x++) {
            double u = 2.0 * x / length - 1, v = 2.0 * y / length - 1;
            Vec3 colour =
                mix(palette[first], palette[second], 6 * sin(stripes * (u + v * v)) - 2.5);
            colour = vec_scale(colour, 0.85 - 0.3 * v + 0.2 * grain(seed, u / 5, v / 5));
            colour = mix(colour, (Vec3){0}, 40 * (0.06 - hypot(u - 0.72, v + 0.08)));
            set_texel(&skin, x, y, camouflaged ? backdrop_at(seed, u / 5, v / 5 + 0.4) : colour,
                      CLAMP(0.5 + inside_fish(u, v, plumpness) * length / 2, 0, 1));
        }
    }
    return skin;
}

static Fish fish_new(const Tank *tank, int index, int height, Random *random)
{
    Fish fish = {.x = tank->width * (index + 0.8) / (tank->count + 0.6)};
    fish.y = (index % 2 ? 0.66 : 0.32) + random_between(random, -0.08, 0.08);
    fish.length = random_between(random, 0.42, 0.6);
    fish.disparity = tank->kind == KIND_FLAT ? 0 : 0.018 + 0.012 * index;
    fish.heading = random_below(random, 2) ? 1 : -1;
    fish.pace = tank->kind == KIND_STILL ? 0 : random_between(random, 0.025, 0.05);
    fish.phase = random_between(random, -0.6, -0.2);
    fish.skin = skin_new(random, (int)(fish.length * height) + 2, tank->kind == KIND_CAMOUFLAGE);
    return fish;
}

Tank tank_new(Kind kind, int fish, int seed, int width, int height)
{
    int margin = (int)(MARGIN * height);
    Tank tank = {kind, (double)width / height,
                 raster_new(width + 2 * margin, height + 2 * margin, 4, SAMPLE_F32), .count = fish};
    Random random = random_keyed(seed, 0);
    uint64_t pattern = random_bits(&random) >> 32;
    for (int y = 0; y < tank.backdrop.height; y++)
        for (int x = 0; x < tank.backdrop.width; x++)
            set_texel(&tank.backdrop, x, y,
                      backdrop_at(pattern, (double)x / height, (double)y / height - MARGIN), 1);
    for (int i = 0; i < fish; i++)
        tank.fish[i] = fish_new(&tank, i, height, &random);
    return tank;
}

void tank_free(Tank *tank)
{
    raster_free(&tank->backdrop);
    for (int i = 0; i < tank->count; i++)
        raster_free(&tank->fish[i].skin);
}

/* Lays the texture's point over the pixel, and gives how far it covers it. */
static float overlay(const Raster *texture, double x, double y, float *pixel)
{
    if (x < 0 || y < 0 || x >= texture->width - 1 || y >= texture->height - 1)
        return 0;
    const float *upper = texture->f32 + 4 * ((size_t)y * texture->width + (size_t)x);
    const float *lower = upper + 4 * (size_t)texture->width;
    float u = (float)(x - (int)x), v = (float)(y - (int)y), texel[4];
    for (int c = 0; c < 4; c++)
        texel[c] = (1 - v) * ((1 - u) * upper[c] + u * upper[c + 4]) +
                   v * ((1 - u) * lower[c] + u * lower[c + 4]);
    for (int c = 0; c < 3; c++)
        pixel[c] += texel[3] * (texel[c] - pixel[c]);
    return texel[3];
}

static void draw_fish(const Tank *tank, int index, int frame, Vec3 camera, const Raster *rgb,
                      const Raster *labels)
{
    const Fish *fish = &tank->fish[index];
    double time = fish->phase + fish->pace * frame, half = fish->skin.width / 2.0;
    double middle_x = fish->x + 0.25 * fish->heading * sin(time) - camera.z * fish->disparity;
    double left = (middle_x - camera.x) * rgb->height - half;
    double top = (fish->y + 0.05 * sin(2 * time + index) - camera.y) * rgb->height - half;
    for (int x = MAX((int)left, 0); x < MIN(left + 2 * half, rgb->width); x++) {
        double along = half + fish->heading * (x - left - half), tail = MAX(1 - along / half, 0);
        double wag = 0.1 * half * tail * tail * sin(9 * time);
        for (int y = MAX((int)top, 0); y < MIN(top + 2 * half, rgb->height); y++) {
            size_t at = (size_t)y * rgb->width + x;
            if (overlay(&fish->skin, along, y - top + wag, rgb->f32 + 3 * at) > 0.5F)
                labels->u8[at] = (uint8_t)(index + 1);
        }
    }
}

/* The right eye looks a little too high, and the floor comes towards the camera. */
void tank_render(const Tank *tank, int frame, int eye, const Raster *rgb, const Raster *labels)
{
    Vec3 camera = {0.1 * sin(frame / 30.0), 0.03 * sin(frame / 17.0) - 0.004 * eye, eye};
    memset(rgb->data, 0, raster_bytes(rgb));
    memset(labels->data, 0, raster_bytes(labels));
    for (int y = 0; y < rgb->height; y++)
        for (int x = 0; x < rgb->width; x++)
            overlay(&tank->backdrop, x + (MARGIN + camera.x) * rgb->height + 0.004 * eye * y,
                    y + (MARGIN + camera.y) * rgb->height,
                    rgb->f32 + 3 * ((size_t)y * rgb->width + x));
    for (int i = 0; i < tank->count; i++)
        draw_fish(tank, i, frame, camera, rgb, labels);
}
