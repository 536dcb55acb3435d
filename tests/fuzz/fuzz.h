/* What the fuzz targets share. The parsers take paths, so each input becomes a file. */
#pragma once

#include "base/memory.h"

#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

/* Larger rasters are valid, and only make a run slow. */
enum { MOST_SAMPLES = 1 << 20 };

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

/* The path is the same each time. */
static inline char *fuzz_file(const uint8_t *bytes, size_t size)
{
    static int descriptor;
    static char *path;
    if (!path)
        path = format_text("/proc/self/fd/%d", descriptor = memfd_create("input", 0));
    if (ftruncate(descriptor, 0) != 0 || pwrite(descriptor, bytes, size, 0) != (ssize_t)size)
        abort();
    return path;
}
