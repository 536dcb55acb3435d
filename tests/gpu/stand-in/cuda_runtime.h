/* The part of the CUDA runtime that the back end uses, for C and without a GPU. See runtime.c. */
#pragma once

#include <stddef.h>
#include <stdint.h>

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): CUDA's own names
#define __global__
#define __device__
#define __grid_constant__
#define __forceinline__ inline __attribute__((unused))
#define __launch_bounds__(threads)
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

#define CUDART_VERSION 13000
#define cudaStreamPerThread NULL

typedef enum {
    cudaSuccess,
    cudaErrorInvalidValue,
    cudaErrorMemoryAllocation,
    cudaErrorInsufficientDriver,
    cudaErrorLaunchFailure
} cudaError_t;

enum cudaMemcpyKind { cudaMemcpyHostToDevice, cudaMemcpyDeviceToHost, cudaMemcpyDeviceToDevice };

enum {
    cudaResourceTypePitch2D = 1,
    cudaChannelFormatKindSigned,
    cudaAddressModeClamp,
    cudaFilterModeLinear,
    cudaReadModeNormalizedFloat,
    cudaDeviceScheduleBlockingSync,
    cudaDevAttrTextureAlignment,
    cudaMemPoolAttrReleaseThreshold
};

typedef struct {
    unsigned x, y, z;
} dim3;

typedef uint64_t cudaTextureObject_t;
typedef void *cudaStream_t, *cudaMemPool_t;

struct cudaChannelFormatDesc {
    int x, y, z, w, f;
};

struct cudaResourceDesc {
    int resType;
    union {
        struct {
            void *devPtr;
            struct cudaChannelFormatDesc desc;
            size_t width, height, pitchInBytes;
        } pitch2D;
    } res;
};

struct cudaTextureDesc {
    int addressMode[3], filterMode, readMode;
};

extern _Thread_local dim3 blockIdx, threadIdx;

const char *cudaGetErrorString(cudaError_t error);
cudaError_t cudaGetDeviceCount(int *count);
cudaError_t cudaSetDevice(int device);
cudaError_t cudaSetDeviceFlags(unsigned flags);
cudaError_t cudaDeviceGetAttribute(int *value, int attribute, int device);
cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t *pool, int device);
cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, int attribute, void *value);
cudaError_t cudaMemGetInfo(size_t *available, size_t *total);
cudaError_t cudaStreamSynchronize(cudaStream_t stream);

cudaError_t cudaMallocAsync(void **memory, size_t bytes, cudaStream_t stream);
cudaError_t cudaFreeAsync(void *memory, cudaStream_t stream);
cudaError_t cudaMallocHost(void **memory, size_t bytes);
cudaError_t cudaFreeHost(void *memory);
cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind,
                            cudaStream_t stream);

struct cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w, int f);
cudaError_t cudaCreateTextureObject(cudaTextureObject_t *object,
                                    const struct cudaResourceDesc *resource,
                                    const struct cudaTextureDesc *sampling, const void *view);
cudaError_t cudaDestroyTextureObject(cudaTextureObject_t object);
void tex2D(float *value, cudaTextureObject_t object, float x, float y);

cudaError_t cudaLaunchKernel(const void *entry, dim3 blocks, dim3 threads, void **parameters,
                             size_t shared_bytes, cudaStream_t stream);
