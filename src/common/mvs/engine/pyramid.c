#include "mvs/engine/pyramid.h"

#include "base/linear.h"
#include "base/quantile.h"
#include "mvs/engine/transfer.h"

enum { TONE_SAMPLES = 4096, TONE_OUTLIERS = 8, LEAST_CONTRAST = 128 };

/* Maps the samples to 0..255, and stretches an image of low contrast. */
static void choose_tones(const Raster *image, PictureArguments *picture)
{
    float samples[TONE_SAMPLES];
    for (size_t i = 0; i < TONE_SAMPLES; i++) {
        size_t x = i * 2531 % TONE_SAMPLES * image->width / TONE_SAMPLES;
        size_t at = (i * image->height / TONE_SAMPLES * image->width + x) * image->channels +
                    image->channels / 2;
        samples[i] = (float)(image->type == SAMPLE_U16 ? ((const LooseU16 *)image->data)[at]
                                                       : image->u8[at]);
    }
    float dark = select_rank(samples, TONE_SAMPLES, TONE_OUTLIERS);
    float bright = select_rank(samples, TONE_SAMPLES, TONE_SAMPLES - 1 - TONE_OUTLIERS);
    float stretch = LEAST_CONTRAST / MAX(bright - dark, 8);
    picture->gain = image->type == SAMPLE_U16 ? 1.0F / 257 : 1;
    if (stretch > picture->gain) {
        picture->gain = stretch;
        picture->black = 0.5F * (dark + bright) - 128 / stretch;
    }
}

static void *convert(const Backend *backend, KernelId kernel, const Model *model,
                     const Raster *image, const uint8_t *mask)
{
    Grid grid = grid_of(image->width, image->height);
    uint8_t *pixels = upload_raster(backend, image);
    PictureArguments arguments = {grid,
                                  pixels,
                                  mask,
                                  image->channels,
                                  (int)sample_bytes(image->type),
                                  .to = allocate_layers(backend, grid, 1, sizeof(float))};
    choose_tones(image, &arguments);
    arguments.chroma_gain = arguments.gain * model->detail.chroma_weight;
    run_on_grid(backend, kernel, &arguments, grid, 1);
    backend->release(pixels);
    return arguments.to;
}

static void *halve(const Backend *backend, KernelId kernel, Grid *grid, const void *from)
{
    Grid half = grid_of((grid->width + 1) / 2, (grid->height + 1) / 2);
    CopyArguments arguments = {*grid, half, from, allocate_layers(backend, half, 1, sizeof(float))};
    run_on_grid(backend, kernel, &arguments, half, 1);
    *grid = half;
    return arguments.to;
}

static void make_textures(const Backend *backend, DetailArguments arguments, bool sideways,
                          Texture *textures)
{
    Grid grid = arguments.grid;
    arguments.detail = allocate_layers(backend, grid, 1, 1);
    run_on_grid(backend, RUN_extract_detail, &arguments, grid, 1);
    textures[0] = backend->make_texture(grid, arguments.detail);
    if (sideways) {
        uint8_t *turned = transpose_layers(backend, arguments.detail, grid, 1, 1);
        textures[1] = backend->make_texture(grid_transposed(grid), turned);
        backend->release(turned);
    }
    backend->release(arguments.detail);
}

Pyramid pyramid_build(const Backend *backend, const Settings *settings, const Raster *image)
{
    Grid grid = grid_of(image->width, image->height);
    Pyramid pyramid = {.count = level_count(settings, image->width, image->height)};
    pyramid.first_transposed = sweeps_sideways(level_schedule(settings, 0, pyramid.count)) ? 0 : 1;
    pyramid.last = MIN(pyramid.count + settings->zoom_levels, MAX_LEVELS) - 1;
    float *grey = convert(backend, RUN_convert_to_grey, &settings->model, image, NULL);
    for (int i = 0; i <= pyramid.last; i++) {
        DetailArguments arguments = {grid, grey, .model = settings->model.detail};
        make_textures(backend, arguments, i >= pyramid.first_transposed, pyramid.textures[i]);
        float *finer = grey;
        grey = i < pyramid.last ? halve(backend, RUN_halve_grey, &grid, finer) : NULL;
        backend->release(finer);
    }
    return pyramid;
}

void pyramid_free(const Backend *backend, Pyramid *pyramid)
{
    for (int i = 0; i < 2 * MAX_LEVELS; i++)
        backend->release_texture(&pyramid->textures[i / 2][i % 2]);
    *pyramid = (Pyramid){0};
}

void colours_build(const Backend *backend, const Settings *settings, const Raster *image,
                   const Raster *mask, int32_t *colours[MAX_LEVELS])
{
    Grid grid = grid_of(image->width, image->height);
    uint8_t *allowed = upload_raster(backend, mask);
    colours[0] = convert(backend, RUN_convert_to_colour, &settings->model, image, allowed);
    backend->release(allowed);
    for (int i = 1; i < level_count(settings, image->width, image->height); i++)
        colours[i] = halve(backend, RUN_halve_colour, &grid, colours[i - 1]);
}
