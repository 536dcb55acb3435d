/* Two pretended GPUs. A launch runs its threads one by one in a shuffled order, and new memory
 * holds junk, so a race or a read of unwritten memory changes the result. The environment sets
 *
 *   STAND_IN_SEED      the order and the junk
 *   STAND_IN_MEMORY    the bytes that a GPU has
 *   STAND_IN_NOISY     the number of a GPU whose textures give noise
 *   STAND_IN_LAUNCHES  how many launches succeed
 */
#include "cuda_runtime.h"

#include "base/linear.h"
#include "base/memory.h"
#include "base/random.h"
#include "mvs/engine/arguments.h"
#include "mvs/engine/cuda/launch.h"

#include <malloc.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <string.h>

/* The limits of the oldest supported cards. */
enum { GPUS = 2, TEXTURE_ALIGNMENT = 512, PITCH_ALIGNMENT = 32, PARAMETER_BYTES = 4096 };
enum { BLOCK_THREADS = 1024, GRID_ROWS = 65535 };

_Thread_local dim3 blockIdx, threadIdx;
static _Thread_local bool noisy;
static atomic_long used_bytes, launches;

static long setting(const char *name, long otherwise)
{
    const char *text = getenv(name);
    return text ? strtol(text, NULL, 10) : otherwise;
}

static long memory_size(void)
{
    return setting("STAND_IN_MEMORY", 1L << 32);
}

static cudaError_t valid_if(bool valid)
{
    return valid ? cudaSuccess : cudaErrorInvalidValue;
}

const char *cudaGetErrorString(cudaError_t error)
{
    return error == cudaErrorLaunchFailure ? "unspecified launch failure" : "invalid argument";
}

cudaError_t cudaGetDeviceCount(int *count)
{
    *count = GPUS;
    return cudaSuccess;
}

cudaError_t cudaSetDevice(int device)
{
    noisy = device == setting("STAND_IN_NOISY", -1);
    return valid_if(device < GPUS);
}

cudaError_t cudaSetDeviceFlags(unsigned flags)
{
    return valid_if(flags == cudaDeviceScheduleBlockingSync);
}

cudaError_t cudaDeviceGetAttribute(int *value, int attribute, int device)
{
    *value = TEXTURE_ALIGNMENT;
    return valid_if(attribute == cudaDevAttrTextureAlignment && device < GPUS);
}

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t *pool, int device)
{
    *pool = &used_bytes;
    return valid_if(device < GPUS);
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, int attribute, void *value)
{
    return valid_if(pool == &used_bytes && attribute == cudaMemPoolAttrReleaseThreshold && value);
}

cudaError_t cudaMemGetInfo(size_t *available, size_t *total)
{
    *total = memory_size();
    *available = *total - used_bytes;
    return cudaSuccess;
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream)
{
    return launches > setting("STAND_IN_LAUNCHES", INT64_MAX) ? cudaErrorLaunchFailure
                                                              : valid_if(!stream);
}

cudaError_t cudaMallocAsync(void **memory, size_t bytes, cudaStream_t stream)
{
    if (used_bytes + (long)bytes > memory_size())
        return cudaErrorMemoryAllocation;
    *memory = memset(allocate(bytes, 1), (int)(255 - 97 * setting("STAND_IN_SEED", 0)), bytes);
    used_bytes += (long)malloc_usable_size(*memory);
    return valid_if(!stream);
}

cudaError_t cudaFreeAsync(void *memory, cudaStream_t stream)
{
    used_bytes -= (long)malloc_usable_size(memory);
    free(memory);
    return valid_if(!stream);
}

cudaError_t cudaMallocHost(void **memory, size_t bytes)
{
    *memory = allocate(bytes, 1);
    return cudaSuccess;
}

cudaError_t cudaFreeHost(void *memory)
{
    free(memory);
    return cudaSuccess;
}

cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind,
                            cudaStream_t stream)
{
    memcpy(to, from, bytes);
    return valid_if(kind <= cudaMemcpyDeviceToDevice && !stream);
}

struct cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w, int f)
{
    return (struct cudaChannelFormatDesc){x, y, z, w, f};
}

static struct cudaResourceDesc *resource_of(cudaTextureObject_t object)
{
    return (struct cudaResourceDesc *)object; // NOLINT(performance-no-int-to-ptr): CUDA's handle
}

/* Takes only the kind of texture that tex2D() imitates. */
cudaError_t cudaCreateTextureObject(cudaTextureObject_t *object,
                                    const struct cudaResourceDesc *resource,
                                    const struct cudaTextureDesc *sampling, const void *view)
{
    const struct cudaTextureDesc bilinear = {{cudaAddressModeClamp, cudaAddressModeClamp},
                                             cudaFilterModeLinear,
                                             cudaReadModeNormalizedFloat};
    const struct cudaChannelFormatDesc signed_bytes = {8, .f = cudaChannelFormatKindSigned};
    if (view || resource->resType != cudaResourceTypePitch2D ||
        memcmp(sampling, &bilinear, sizeof bilinear) != 0 ||
        memcmp(&resource->res.pitch2D.desc, &signed_bytes, sizeof signed_bytes) != 0 ||
        (uintptr_t)resource->res.pitch2D.devPtr % TEXTURE_ALIGNMENT ||
        resource->res.pitch2D.pitchInBytes % PITCH_ALIGNMENT)
        return cudaErrorInvalidValue;
    *object = (uintptr_t)memcpy(allocate(1, sizeof *resource), resource, sizeof *resource);
    return cudaSuccess;
}

cudaError_t cudaDestroyTextureObject(cudaTextureObject_t object)
{
    free(resource_of(object));
    return cudaSuccess;
}

/* Texel centres are at +0.5, and the weights have eight bits of fraction. */
void tex2D(float *value, cudaTextureObject_t object, float x, float y)
{
    const struct cudaResourceDesc *resource = resource_of(object);
    long last_x = (long)resource->res.pitch2D.width - 1,
         last_y = (long)resource->res.pitch2D.height - 1;
    long u = lrintf(256 * x) - 128, v = lrintf(256 * y) - 128;
    u = CLAMP(u, 0, 256 * last_x), v = CLAMP(v, 0, 256 * last_y);
    const int8_t *top = (const int8_t *)resource->res.pitch2D.devPtr +
                        v / 256 * resource->res.pitch2D.pitchInBytes + u / 256;
    const int8_t *bottom = v % 256 ? top + resource->res.pitch2D.pitchInBytes : top;
    long across = u % 256, down = v % 256, right = across != 0;
    long sum = (256 - down) * ((256 - across) * top[0] + across * top[right]) +
               down * ((256 - across) * bottom[0] + across * bottom[right]);
    *value = noisy ? (float)random_between(&(Random){u << 32 | v}, -1, 1)
                   : (float)sum / (256 * 256 * 127);
}

#define CALL_IF_ENTRY(name, Arguments)                                                          \
    _Static_assert(sizeof(Arguments) + sizeof(Span) <= PARAMETER_BYTES, #name "'s parameters"); \
    if (entry == cuda_entry(RUN_##name))                                                        \
        ((void (*)(Arguments, Span))entry)(*(Arguments *)parameters[0], *(Span *)parameters[1]);

static void run_thread(const void *entry, void **parameters){FOR_EACH_KERNEL(CALL_IF_ENTRY)}

cudaError_t cudaLaunchKernel(const void *entry, dim3 blocks, dim3 threads, void **parameters,
                             size_t shared_bytes, cudaStream_t stream)
{
    unsigned columns = blocks.x * threads.x, count = columns * blocks.y * threads.y;
    if (!count || blocks.y > GRID_ROWS || threads.x * threads.y > BLOCK_THREADS ||
        blocks.z * threads.z != 1 || shared_bytes)
        return cudaErrorInvalidValue;
    Random random = random_keyed(setting("STAND_IN_SEED", 0), launches++);
    unsigned *waiting = allocate(count, sizeof *waiting);
    for (unsigned i = 0; i < count; i++)
        waiting[i] = i;
    while (count) {
        unsigned *next = waiting + random_below(&random, (int)count), x = *next % columns,
                 y = *next / columns;
        *next = waiting[--count];
        blockIdx = (dim3){x / threads.x, y / threads.y, 0};
        threadIdx = (dim3){x % threads.x, y % threads.y, 0};
        run_thread(entry, parameters);
    }
    free(waiting);
    return cudaStreamSynchronize(stream);
}
