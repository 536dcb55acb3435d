#include "mvs/engine/device.h"

#include "base/linear.h"
#include "base/memory.h"
#include "base/progress.h"
#include "mvs/engine/selftest.h"

#include <omp.h>

/* Generous for a view that is being solved, and for one that is kept as a source. */
enum { WORKING_BYTES_A_PIXEL = 128, KEPT_BYTES_A_PIXEL = 8 };

static bool open_gpu(int gpu, Backend *backend)
{
#ifdef WITH_CUDA
    return cuda_backend(gpu, backend) && (self_test(backend) || fail_in("GPU %d is refused", gpu));
#else
    (void)gpu, (void)backend;
    return fail("this build has no CUDA; run make where nvcc is on PATH");
#endif
}

static char why_no_gpu[ERROR_SIZE];

bool device_open(const CommonOptions *options, Backend *backend)
{
    if (options->device != DEVICE_CPU && open_gpu(options->gpu, backend))
        return true;
    if (options->device == DEVICE_CUDA)
        return fail_in("--device cuda");
    snprintf(why_no_gpu, sizeof why_no_gpu, "%s", error_message());
    *backend = cpu_backend();
    return_freed_memory();
    return true;
}

void device_announce(const CommonOptions *options, const Backend *backend)
{
    if (options->device == DEVICE_AUTO && *why_no_gpu)
        report("using the CPU (%s): %s", backend->name, why_no_gpu);
    else if (options->device == DEVICE_AUTO)
        report("using GPU %d", options->gpu);
}

void device_fit(Backend *backend, size_t pixels)
{
    size_t share = backend->memory / 4 / MAX(pixels, 1); /* three tools may share a GPU */
    size_t workers = MIN(backend->workers, omp_get_max_threads());
    backend->workers = (int)CLAMP(share / WORKING_BYTES_A_PIXEL, 1, workers);
    backend->spare_views = (int)MIN(share / 4 / KEPT_BYTES_A_PIXEL, (size_t)backend->spare_views);
}
