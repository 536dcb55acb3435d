#include "base/memory.h"

#include <malloc.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/param.h>

enum { NEARLY_HUGE = HUGE_PAGE / 4 * 3 };

static void (*out_of_memory)(void) = abort;

void on_out_of_memory(void (*handler)(void))
{
    out_of_memory = handler;
}

void *allocated(void *memory)
{
    if (memory)
        return memory;
    out_of_memory();
    abort();
}

void *allocate(size_t count, size_t size)
{
    return allocated(calloc(count ? count : 1, size ? size : 1));
}

size_t suited_to_pages(size_t bytes)
{
    return bytes % HUGE_PAGE < NEARLY_HUGE ? MAX(bytes, 1) : roundup(bytes, HUGE_PAGE);
}

void *allocate_pixels(size_t count, size_t size)
{
    size_t bytes;
    void *memory = NULL;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > PTRDIFF_MAX)
        return allocated(NULL);
    bytes = suited_to_pages(bytes);
    if (posix_memalign(&memory, bytes < HUGE_PAGE ? VECTOR_BYTES : HUGE_PAGE, bytes))
        return allocated(NULL);
    if (bytes >= HUGE_PAGE)
        madvise(memory, bytes, MADV_HUGEPAGE);
    return memory;
}

void return_freed_memory(void)
{
    mallopt(M_MMAP_THRESHOLD, HUGE_PAGE);
    mallopt(M_TRIM_THRESHOLD, 3 * HUGE_PAGE);
}

void keep_freed_memory(void)
{
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 256 << 20);
}

void *reallocate(void *memory, size_t count, size_t size)
{
    return allocated(reallocarray(memory, count ? count : 1, size ? size : 1));
}

void *grow(void *array, size_t count, size_t size)
{
    bool full = !array || (count & (count - 1)) == 0;
    return full ? reallocate(array, 2 * count, size) : array;
}

char *format_text(const char *format, ...)
{
    char *text;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return allocated(length < 0 ? NULL : text);
}
