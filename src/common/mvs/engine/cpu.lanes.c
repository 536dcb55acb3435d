#include "mvs/engine/cpu.h"

#include "mvs/engine/kernels/all.h"

/* A tile's windows stay in the cache from one row to the next. */
enum { TILE_WIDTH = 128 };

/* Stores cannot alias the local copy of the arguments, so they stay in registers. */
#define DEFINE_ROWS(name, Arguments)                                                      \
    static void name##_rows(const void *arguments, int width, int first_row, int end_row) \
    {                                                                                     \
        const Arguments local = *(const Arguments *)arguments;                            \
        for (int left = 0; left < width; left += TILE_WIDTH)                              \
            for (int row = first_row; row < end_row; row++)                               \
                for (int x = left; x < width && x < left + TILE_WIDTH; x += LANES)        \
                    name(&local, x, row);                                                 \
    }
FOR_EACH_KERNEL(DEFINE_ROWS)

#define ROWS_ENTRY(name, Arguments) name##_rows,
const CpuKernels ISA_NAME(cpu_kernels) = {{FOR_EACH_KERNEL(ROWS_ENTRY)}};
