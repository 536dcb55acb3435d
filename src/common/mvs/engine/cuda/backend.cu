/* backend.h on the CUDA runtime. Each thread has a stream of its own, so the views that threads
 * work on overlap their copies and kernels. It is also valid C, for the tests' stand-in for a GPU.
 */
#include <cuda_runtime.h>
#include <pthread.h>
#include <string.h>
#include <sys/param.h>

#ifdef __cplusplus
extern "C" {
#endif
#include "mvs/engine/backend.h"
#include "mvs/engine/cuda/launch.h"
#ifdef __cplusplus
}
#endif

enum { STAGING_BYTES = 2 << 20, STAGING_BUFFERS = 16, MOST_WORKERS = 12 };

/* The pixels of one launch, which even a small GPU finishes before a display's watchdog fires. */
enum { LAUNCH_PIXELS = 1 << 23, WIDE_LAUNCH_PIXELS = 1 << 19, LAUNCH_SEGMENTS = 1 << 17 };

#define STREAM cudaStreamPerThread
/* Skips the call if an earlier one of this thread has failed. */
#define TRY(call) (ready() && (status = (call)) == cudaSuccess)
/* Makes the call regardless, and keeps the first failure. */
#define ALWAYS(call) (ready(), note(call))

static int device;
static size_t texture_alignment;
static __thread cudaError_t status;
static __thread bool bound;

static pthread_mutex_t staging_lock = PTHREAD_MUTEX_INITIALIZER;
static void *idle_staging[STAGING_BUFFERS];
static int idle_staging_count;

static bool ready(void)
{
    if (!bound)
        status = cudaSetDevice(device);
    bound = true;
    return status == cudaSuccess;
}

static void note(cudaError_t result)
{
    if (status == cudaSuccess)
        status = result;
}

static bool report_status(void)
{
    cudaError_t failure_seen = status;
    status = cudaSuccess;
    if (failure_seen == cudaErrorMemoryAllocation)
        return fail("GPU %d is out of memory; lower --threads, mvs-select's --sources or "
                    "mvs-undistort's --max-size, or use --device cpu",
                    device);
    return failure_seen == cudaSuccess ||
           fail("GPU %d: %s", device, cudaGetErrorString(failure_seen));
}

static bool finish(void)
{
    ALWAYS(cudaStreamSynchronize(STREAM));
    return report_status();
}

static void *allocate_on_gpu(size_t bytes)
{
    void *memory;
    return TRY(cudaMallocAsync(&memory, bytes, STREAM)) ? memory : NULL;
}

static void release(void *memory)
{
    if (memory)
        ALWAYS(cudaFreeAsync(memory, STREAM));
}

static void *take_staging(void)
{
    pthread_mutex_lock(&staging_lock);
    void *staging = idle_staging_count ? idle_staging[--idle_staging_count] : NULL;
    pthread_mutex_unlock(&staging_lock);
    return staging || TRY(cudaMallocHost(&staging, STAGING_BYTES)) ? staging : NULL;
}

static void return_staging(void *staging)
{
    pthread_mutex_lock(&staging_lock);
    bool kept = staging && idle_staging_count < STAGING_BUFFERS;
    if (kept)
        idle_staging[idle_staging_count++] = staging;
    pthread_mutex_unlock(&staging_lock);
    if (staging && !kept)
        ALWAYS(cudaFreeHost(staging));
}

static bool copy_and_wait(void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind)
{
    return TRY(cudaMemcpyAsync(to, from, bytes, kind, STREAM)) &&
           TRY(cudaStreamSynchronize(STREAM));
}

static void upload(void *to, const void *from, size_t bytes)
{
    void *staging = take_staging();
    for (size_t done = 0; staging && done < bytes && ready(); done += STAGING_BYTES) {
        size_t size = MIN(bytes - done, (size_t)STAGING_BYTES);
        memcpy(staging, (const char *)from + done, size);
        copy_and_wait((char *)to + done, staging, size, cudaMemcpyHostToDevice);
    }
    return_staging(staging);
}

static void download(void *to, const void *from, size_t bytes)
{
    void *staging = take_staging();
    for (size_t done = 0; staging && done < bytes && ready(); done += STAGING_BYTES) {
        size_t size = MIN(bytes - done, (size_t)STAGING_BYTES);
        if (copy_and_wait(staging, (const char *)from + done, size, cudaMemcpyDeviceToHost))
            memcpy((char *)to + done, staging, size);
    }
    return_staging(staging);
}

static uint64_t texture_object(Grid grid, void *pixels)
{
    struct cudaResourceDesc resource;
    struct cudaTextureDesc sampling;
    memset(&resource, 0, sizeof resource);
    memset(&sampling, 0, sizeof sampling);
    resource.resType = cudaResourceTypePitch2D;
    resource.res.pitch2D.devPtr = pixels;
    resource.res.pitch2D.desc = cudaCreateChannelDesc(8, 0, 0, 0, cudaChannelFormatKindSigned);
    resource.res.pitch2D.width = grid.width;
    resource.res.pitch2D.height = grid.height;
    resource.res.pitch2D.pitchInBytes = grid.pitch;
    sampling.addressMode[0] = sampling.addressMode[1] = cudaAddressModeClamp;
    sampling.filterMode = cudaFilterModeLinear;
    sampling.readMode = cudaReadModeNormalizedFloat;
    cudaTextureObject_t object;
    return TRY(cudaCreateTextureObject(&object, &resource, &sampling, NULL)) ? object : 0;
}

static Texture make_texture(Grid grid, const uint8_t *pixels)
{
    size_t bytes = (size_t)grid.pitch * grid.height;
    Texture texture = {(uint8_t *)allocate_on_gpu(bytes + texture_alignment), 0, grid.width,
                       grid.height, grid.pitch};
    if (!texture.texels)
        return texture;
    uint8_t *aligned = texture.texels + -(uintptr_t)texture.texels % texture_alignment;
    if (TRY(cudaMemcpyAsync(aligned, pixels, bytes, cudaMemcpyDeviceToDevice, STREAM)))
        texture.object = texture_object(grid, aligned);
    return texture;
}

static void release_texture(const Texture *texture)
{
    if (texture->object)
        ALWAYS(cudaDestroyTextureObject(texture->object));
    release(texture->texels);
}

static void run(KernelId kernel, const void *arguments, Launch launch)
{
    int pixels = kernel == RUN_sweep_wide ? (int)WIDE_LAUNCH_PIXELS : (int)LAUNCH_PIXELS;
    int rows =
        MIN(MAX(pixels / launch.width / launch.segment, 1), (int)LAUNCH_SEGMENTS) * launch.segment;
    for (int first = 0; first < launch.rows && ready(); first += rows) {
        Span span = {launch.width, first, MIN(first + rows, launch.rows), launch.segment};
        dim3 threads = {BLOCK_COLUMNS, BLOCK_SEGMENTS, 1};
        dim3 blocks = {(unsigned)howmany(launch.width, BLOCK_COLUMNS),
                       (unsigned)howmany(span.end_row - first, BLOCK_SEGMENTS * launch.segment), 1};
        void *parameters[] = {(void *)arguments, &span};
        note(cudaLaunchKernel(cuda_entry(kernel), blocks, threads, parameters, 0, STREAM));
    }
}

/* Threads sleep while they wait, and freed memory stays in the pool for the next view. */
static bool configure(size_t *memory)
{
    cudaMemPool_t pool;
    uint64_t keep = UINT64_MAX;
    size_t total;
    int alignment = 0;
    bool ok = TRY(cudaSetDeviceFlags(cudaDeviceScheduleBlockingSync)) &&
              TRY(cudaDeviceGetAttribute(&alignment, cudaDevAttrTextureAlignment, device)) &&
              TRY(cudaDeviceGetDefaultMemPool(&pool, device)) &&
              TRY(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &keep)) &&
              TRY(cudaMemGetInfo(memory, &total));
    texture_alignment = alignment;
    return ok || report_status();
}

bool cuda_backend(int gpu, Backend *backend)
{
    int count = 0;
    cudaError_t found = cudaGetDeviceCount(&count);
    if (found == cudaErrorInsufficientDriver)
        return fail("there is no NVIDIA driver, or it is too old for CUDA %d",
                    CUDART_VERSION / 1000);
    if (found != cudaSuccess)
        return fail("%s", cudaGetErrorString(found));
    if (gpu >= count)
        return fail("there is no GPU %d; they are numbered from 0 to %d", gpu, count - 1);
    device = gpu;
    Backend cuda = {"cuda",   MOST_WORKERS, 2 * MOST_WORKERS, 0,   allocate_on_gpu, release, upload,
                    download, make_texture, release_texture,  run, finish};
    *backend = cuda;
    return configure(&backend->memory);
}
