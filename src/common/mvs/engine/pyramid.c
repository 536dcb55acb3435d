#include "mvs/engine/pyramid.h"

#include "base/linear.h"
#include "base/memory.h"
#include "mvs/engine/transfer.h"

enum { TONE_SAMPLES = 4096, TONE_OUTLIERS = 8, LEAST_CONTRAST = 128 };

static int compare_ints(const void *a, const void *b)
{
    return *(const int *)a - *(const int *)b;
}

/* Maps the samples to 0..255, and stretches an image of low contrast. */
static void choose_tones(const Raster *image, GreyArguments *grey)
{
    int samples[TONE_SAMPLES];
    for (size_t i = 0; i < TONE_SAMPLES; i++) {
        size_t x = i * 2531 % TONE_SAMPLES * image->width / TONE_SAMPLES;
        size_t at = (i * image->height / TONE_SAMPLES * image->width + x) * image->channels +
                    image->channels / 2;
        samples[i] = image->type == SAMPLE_U16 ? image->u16[at] : image->u8[at];
    }
    qsort(samples, TONE_SAMPLES, sizeof *samples, compare_ints);
    int dark = samples[TONE_OUTLIERS], bright = samples[TONE_SAMPLES - 1 - TONE_OUTLIERS];
    float stretch = LEAST_CONTRAST / (float)MAX(bright - dark, 8);
    grey->gain = image->type == SAMPLE_U16 ? 1.0F / 257 : 1;
    if (stretch > grey->gain) {
        grey->gain = stretch;
        grey->black = 0.5F * (float)(dark + bright) - 128 / stretch;
    }
}

static float *make_grey(const Backend *backend, const Raster *image, Grid grid)
{
    uint8_t *pixels = upload_raster(backend, image);
    GreyArguments arguments = {.grid = grid,
                               .image = pixels,
                               .channels = image->channels,
                               .sample_bytes = (int)sample_bytes(image->type),
                               .grey = allocate_layers(backend, grid, 1, sizeof(float))};
    choose_tones(image, &arguments);
    run_on_grid(backend, RUN_convert_to_grey, &arguments, grid, 1);
    backend->release(pixels);
    return arguments.grey;
}

static void halve_grey(const Backend *backend, Grid *grid, float **grey)
{
    Grid half = grid_of((grid->width + 1) / 2, (grid->height + 1) / 2);
    CopyArguments arguments = {*grid, half, *grey,
                               allocate_layers(backend, half, 1, sizeof(float))};
    run_on_grid(backend, RUN_halve, &arguments, half, 1);
    backend->release(*grey);
    *grid = half;
    *grey = arguments.to;
}

static Level make_level(const Backend *backend, DetailArguments arguments, bool sideways)
{
    Grid grid = arguments.grid;
    arguments.guide = allocate_layers(backend, grid, 1, 1);
    arguments.detail = allocate_layers(backend, grid, 1, 1);
    run_on_grid(backend, RUN_extract_detail, &arguments, grid, 1);
    Level level = {grid, arguments.guide, {backend->make_texture(grid, arguments.detail)}};
    if (sideways) {
        uint8_t *turned = transpose_layers(backend, arguments.detail, grid, 1, 1);
        level.textures[1] = backend->make_texture(grid_transposed(grid), turned);
        backend->release(turned);
    }
    backend->release(arguments.detail);
    return level;
}

Pyramid pyramid_build(const Backend *backend, const Settings *settings, const Raster *image,
                      const Raster *mask)
{
    Grid grid = grid_of(image->width, image->height);
    Pyramid pyramid = {.count = level_count(settings, image->width, image->height)};
    pyramid.first_transposed = sweeps_sideways(level_schedule(settings, 0, pyramid.count)) ? 0 : 1;
    float *grey = make_grey(backend, image, grid);
    uint8_t *excluded = upload_raster(backend, mask);
    /* One level more than is solved, for the views that see this one from afar. */
    for (int i = 0; i <= pyramid.count; i++) {
        if (i > 0)
            halve_grey(backend, &grid, &grey);
        DetailArguments arguments = {
            grid, grey, excluded, image->width, image->height, i, .model = settings->model};
        pyramid.levels[i] = make_level(backend, arguments, i >= pyramid.first_transposed);
    }
    backend->release(excluded);
    backend->release(grey);
    return pyramid;
}

void pyramid_free(const Backend *backend, Pyramid *pyramid)
{
    for (int i = 0; i < MAX_LEVELS; i++) {
        backend->release(pyramid->levels[i].guide);
        backend->release_texture(&pyramid->levels[i].textures[0]);
        backend->release_texture(&pyramid->levels[i].textures[1]);
    }
    *pyramid = (Pyramid){0};
}

int32_t *pack_level(const Backend *backend, const Level *level, bool transposed)
{
    Grid grid = transposed ? grid_transposed(level->grid) : level->grid;
    uint8_t *turned =
        transposed ? transpose_layers(backend, level->guide, level->grid, 1, 1) : NULL;
    ReferenceArguments arguments = {grid, transposed ? turned : level->guide,
                                    level->textures[transposed],
                                    allocate_layers(backend, grid, 1, sizeof(int32_t))};
    run_on_grid(backend, RUN_pack_reference, &arguments, grid, 1);
    backend->release(turned);
    return arguments.reference;
}
