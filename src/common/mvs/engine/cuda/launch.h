/* The kernels as CUDA entry points. Each takes its arguments and a Span. */
#pragma once

/* A thread takes one column of one segment. */
typedef struct {
    int width, first_row, end_row, segment;
} Span;

enum { BLOCK_COLUMNS = 32, BLOCK_SEGMENTS = 4 };

/* For cudaLaunchKernel(); the index is a KernelId. */
const void *cuda_entry(int kernel);
