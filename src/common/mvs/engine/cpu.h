/* The kernels as loops over tiles, built for each instruction set. */
#pragma once

#include "base/isa.h"
#include "mvs/engine/tiles.h"

typedef struct {
    void (*tiles[KERNEL_COUNT])(const void *arguments, Tile tile);
} CpuKernels;

ISA_DECLARE(CpuKernels, cpu_kernels);
