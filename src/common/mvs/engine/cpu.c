#include "mvs/engine/cpu.h"

#include "base/linear.h"
#include "base/pages.h"
#include "mvs/engine/backend.h"

#include <omp.h>
#include <string.h>

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

enum { THREADS_FOR_A_VIEW = 4, COPY_BYTES = 1 << 18 };

static void *allocate_guarded(size_t bytes)
{
    return (char *)pages_allocate(bytes + 2 * (size_t)STRAY_BYTES) + STRAY_BYTES;
}

static void release_guarded(void *memory)
{
    if (memory)
        pages_release((char *)memory - STRAY_BYTES);
}

/* Each thread takes one stretch, and so its own pages. */
static void copy(void *to, const void *from, size_t bytes)
{
#pragma omp parallel for if (bytes > COPY_BYTES)
    for (size_t done = 0; done < bytes; done += COPY_BYTES)
        memcpy((char *)to + done, (const char *)from + done, MIN(bytes - done, COPY_BYTES));
}

static ptrdiff_t bytes_before_origin(const Texture *texture)
{
    return 2 * ((ptrdiff_t)TEXTURE_MARGIN * texture->pitch + TEXTURE_MARGIN);
}

static void fill_texels(uint8_t *restrict texels, const uint8_t *row, const uint8_t *below,
                        int width)
{
#pragma omp simd
    for (ptrdiff_t x = 0; x < width; x++) {
        texels[2 * x] = row[x];
        texels[2 * x + 1] = below[x];
    }
    for (ptrdiff_t x = 1; x <= TEXTURE_MARGIN; x++) {
        memcpy(texels - 2 * x, texels, 2);
        memcpy(texels + 2 * (width - 1 + x), texels + 2 * (ptrdiff_t)(width - 1), 2);
    }
}

static Texture make_texture(Grid grid, const uint8_t *pixels)
{
    Grid padded = grid_of(grid.width + 2 * TEXTURE_MARGIN, grid.height + 2 * TEXTURE_MARGIN);
    Texture texture = {.width = grid.width, .height = grid.height, .pitch = padded.pitch};
    texture.texels = (uint8_t *)allocate_guarded(2 * (size_t)padded.pitch * padded.height) +
                     bytes_before_origin(&texture);
#pragma omp parallel for
    for (ptrdiff_t y = -TEXTURE_MARGIN; y < grid.height + TEXTURE_MARGIN; y++)
        fill_texels(texture.texels + 2 * y * texture.pitch,
                    pixels + CLAMP(y, 0, grid.height - 1) * grid.pitch,
                    pixels + CLAMP(y + 1, 0, grid.height - 1) * grid.pitch, grid.width);
    return texture;
}

static void release_texture(const Texture *texture)
{
    if (texture->texels)
        release_guarded(texture->texels - bytes_before_origin(texture));
}

/* Subnormal numbers, which tiny weights and padding give, are slow on x86. */
static void flush_subnormals(bool flush)
{
#ifdef __x86_64__
    const unsigned bits = 0x8040;
    _mm_setcsr(flush ? _mm_getcsr() | bits : _mm_getcsr() & ~bits);
#else
    (void)flush;
#endif
}

static void run_tile(KernelId kernel, const void *arguments, Tile tile)
{
    flush_subnormals(true);
    ISA_PICK(cpu_kernels)->tiles[kernel](arguments, tile);
    flush_subnormals(false);
}

/* A thread that has finished its own share helps with the others. */
static void run(KernelId kernel, const void *arguments, Launch launch)
{
    int count = omp_get_max_threads();
    Share shares[count];
    for (int i = 0; i < count; i++)
        share_start(&shares[i], launch, i, count);
#pragma omp parallel
    for (int i = 0; i < count; i++)
        for (Tile tile; share_take(&shares[(omp_get_thread_num() + i) % count], &tile);)
            run_tile(kernel, arguments, tile);
}

static bool finish(void)
{
    return true;
}

Backend cpu_backend(void)
{
    return (Backend){.name = isa_names[isa_chosen()],
                     .workers = MAX(omp_get_max_threads() / THREADS_FOR_A_VIEW, 1),
                     .spare_views = omp_get_max_threads() / THREADS_FOR_A_VIEW,
                     .memory = SIZE_MAX,
                     .allocate = allocate_guarded,
                     .release = release_guarded,
                     .upload = copy,
                     .download = copy,
                     .make_texture = make_texture,
                     .release_texture = release_texture,
                     .run = run,
                     .finish = finish};
}
