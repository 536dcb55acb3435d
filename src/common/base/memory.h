/* Allocation that does not return NULL: when memory runs out, the tool's handler ends the program.
 * Release everything with free(). */
#pragma once

#include "base/error.h"

#include <stddef.h>
#include <stdlib.h>

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof *(array)))

enum { VECTOR_BYTES = 64, HUGE_PAGE = 2 << 20 };

/* Zeroed. */
void *allocate(size_t count, size_t size) __attribute__((returns_nonnull));
/* Not zeroed. Aligned for any vector; on huge pages if large, which saves most page faults. */
void *allocate_pixels(size_t count, size_t size) __attribute__((returns_nonnull));
/* Faults on small pages cost ten times as much, so a nearly whole huge page is made whole. */
size_t suited_to_pages(size_t bytes);
void *reallocate(void *memory, size_t count, size_t size) __attribute__((returns_nonnull));
/* Makes room for element number `count` of an array that grows one element at a time from NULL. */
void *grow(void *array, size_t count, size_t size) __attribute__((returns_nonnull));
PRINTF_LIKE char *format_text(const char *format, ...) __attribute__((returns_nonnull));

/* From now on large blocks go back to the system when they are freed. That costs page faults, but
 * blocks of many sizes no longer leave holes. */
void return_freed_memory(void);
/* Has the allocator keep what one frame frees for the next, which saves most page faults. */
void keep_freed_memory(void);

/* Returns what a library allocated, unless that is NULL. */
void *allocated(void *memory) __attribute__((returns_nonnull));
void on_out_of_memory(void (*handler)(void));
