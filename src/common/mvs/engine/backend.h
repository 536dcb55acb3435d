/* Where kernels run: the CPU or a GPU. Each thread's calls take effect in order, maybe later. A
 * failure makes that thread's next calls do nothing, until finish() reports it. */
#pragma once

#include "base/tool.h"
#include "mvs/engine/arguments.h"
#include "mvs/engine/settings.h"

/* The calls of a kernel. The rows of a segment run in order; all else may run at once. */
typedef struct {
    int width, rows, segment;
} Launch;

typedef struct {
    const char *name;
    int workers;     /* the views that it takes to keep it busy */
    int spare_views; /* to keep in its memory beside those in use */
    size_t memory;   /* that is free */
    /* Not zeroed. Loads may stray STRAY_BYTES to either side where there are several lanes. */
    void *(*allocate)(size_t bytes);
    void (*release)(void *memory);
    void (*upload)(void *to, const void *from, size_t bytes);
    void (*download)(void *to, const void *from, size_t bytes);
    Texture (*make_texture)(Grid grid, const uint8_t *pixels);
    void (*release_texture)(const Texture *texture);
    void (*run)(KernelId kernel, const void *arguments, Launch launch);
    bool (*finish)(void);
} Backend;

enum { STRAY_BYTES = 1024 };

Backend cpu_backend(void);
/* Fails, with the reason, if that GPU cannot be used. */
bool cuda_backend(int gpu, Backend *backend);

/* The pitch is an odd multiple of 32, which spreads a column over the cache's sets. */
static inline Grid grid_of(int width, int height)
{
    Grid grid = {width, height, ((width + 31) / 32 | 1) * 32};
    return grid;
}

static inline void *allocate_layers(const Backend *backend, Grid grid, int layers, size_t size)
{
    return backend->allocate((size_t)grid.pitch * grid.height * layers * size);
}

/* Runs a kernel on each pixel of each layer. */
static inline void run_on_grid(const Backend *backend, KernelId kernel, const void *arguments,
                               Grid grid, int layers)
{
    Launch launch = {grid.width, grid.height * layers, 1};
    backend->run(kernel, arguments, launch);
}
