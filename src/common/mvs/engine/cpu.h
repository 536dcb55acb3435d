/* The kernels as loops over rows, built for each instruction set. */
#pragma once

#include "base/isa.h"
#include "mvs/engine/arguments.h"

typedef struct {
    void (*rows[KERNEL_COUNT])(const void *arguments, int width, int first_row, int end_row);
} CpuKernels;

ISA_DECLARE(CpuKernels, cpu_kernels);
