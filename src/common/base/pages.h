/* Large blocks that hand their pages on to later blocks of any size. The system clears each new
 * page, which is slow; a heap that kept freed blocks would avoid that, but fill with holes. */
#pragma once

#include <stddef.h>

/* Not zeroed, and aligned for any vector. */
void *pages_allocate(size_t bytes) __attribute__((returns_nonnull));
/* Safe on NULL. */
void pages_release(void *memory);
