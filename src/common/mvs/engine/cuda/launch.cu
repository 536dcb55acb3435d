#define LANES 1
#define LANES_ON_GPU

#include <cuda_runtime.h>

#ifdef __cplusplus
extern "C" {
#endif
#include "mvs/engine/cuda/launch.h"
#ifdef __cplusplus
}
#endif

#include "mvs/engine/kernels/all.h"

#define DEFINE_ENTRY(name, Arguments)                                                             \
    static __global__ void __launch_bounds__(BLOCK_COLUMNS *BLOCK_SEGMENTS)                       \
        name##_entry(const __grid_constant__ Arguments arguments, const Span span)                \
    {                                                                                             \
        int x = (int)(blockIdx.x * BLOCK_COLUMNS + threadIdx.x);                                  \
        int first =                                                                               \
            span.first_row + (int)(blockIdx.y * BLOCK_SEGMENTS + threadIdx.y) * span.segment;     \
        for (int row = first; x < span.width && row < first + span.segment && row < span.end_row; \
             row++)                                                                               \
            name(&arguments, x, row);                                                             \
    }
FOR_EACH_KERNEL(DEFINE_ENTRY)

#define ENTRY_ADDRESS(name, Arguments) (const void *)name##_entry,

const void *cuda_entry(int kernel)
{
    const void *entries[] = {FOR_EACH_KERNEL(ENTRY_ADDRESS)};
    return entries[kernel];
}
