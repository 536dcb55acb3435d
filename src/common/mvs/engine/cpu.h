/* The kernels as loops over tiles, built for each instruction set. */
#pragma once

#include "base/isa.h"
#include "mvs/engine/arguments.h"

/* Its windows stay in the cache from one row to the next. The ends are not part of it. */
typedef struct {
    int left, right, top, bottom;
} Tile;

typedef struct {
    void (*tiles[KERNEL_COUNT])(const void *arguments, Tile tile);
} CpuKernels;

ISA_DECLARE(CpuKernels, cpu_kernels);
