/* Large blocks that hand their pages on to later blocks of any size. The system clears each new
 * page, which is slow; a heap that kept freed blocks would avoid that, but fill with holes. */
#pragma once

#include <stddef.h>

/* Like allocate_pixels(). */
void *pages_allocate(size_t bytes) __attribute__((returns_nonnull));
/* With the size that was asked for. */
void pages_release(void *block, size_t bytes);
