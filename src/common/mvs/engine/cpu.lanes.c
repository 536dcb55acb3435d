#include "mvs/engine/cpu.h"

#include "mvs/engine/kernels/all.h"

/* Stores cannot alias the local copy of the arguments, so they stay in registers. */
#define DEFINE_TILE(name, Arguments)                            \
    static void name##_tile(const void *arguments, Tile tile)   \
    {                                                           \
        const Arguments local = *(const Arguments *)arguments;  \
        for (int row = tile.top; row < tile.bottom; row++)      \
            for (int x = tile.left; x < tile.right; x += LANES) \
                name(&local, x, row);                           \
    }
FOR_EACH_KERNEL(DEFINE_TILE)

#define TILE_ENTRY(name, Arguments) name##_tile,
const CpuKernels ISA_NAME(cpu_kernels) = {{FOR_EACH_KERNEL(TILE_ENTRY)}};
