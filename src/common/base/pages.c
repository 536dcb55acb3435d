#include "base/pages.h"

#include "base/memory.h"

#include <pthread.h>
#include <stdint.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

/* Spare pages leave one part in so many of the peak to other memory, such as mapped files. */
enum { MARGIN = 8 };

typedef struct {
    _Alignas(VECTOR_BYTES) size_t size;
} Header;

typedef struct Page {
    struct Page *next;
} Page;

static struct {
    pthread_mutex_t lock;
    Page *spare;
    size_t spares, used, most_used;
} pool = {.lock = PTHREAD_MUTEX_INITIALIZER};

/* Gives NULL if there is none. */
static Page *take_spare(void)
{
    pthread_mutex_lock(&pool.lock);
    Page *page = pool.spare;
    if (page)
        pool.spare = page->next, pool.spares--;
    pool.used++;
    pool.most_used = MAX(pool.most_used, pool.used);
    pthread_mutex_unlock(&pool.lock);
    return page;
}

/* Keeps the first of these pages, and gives their number. */
static size_t keep_spares(char *pages, size_t count)
{
    pthread_mutex_lock(&pool.lock);
    pool.used -= count;
    size_t held = pool.used + pool.spares, limit = pool.most_used - pool.most_used / MARGIN;
    size_t kept = MIN(count, limit - MIN(held, limit));
    for (size_t i = 0; i < kept; i++) {
        Page *page = (Page *)(pages + i * HUGE_PAGE);
        page->next = pool.spare;
        pool.spare = page;
    }
    pool.spares += kept;
    pthread_mutex_unlock(&pool.lock);
    return kept;
}

static char *map_aligned(size_t bytes)
{
    char *start =
        mmap(NULL, bytes + HUGE_PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    start = allocated(start == MAP_FAILED ? NULL : start);
    size_t lead = -(uintptr_t)start % HUGE_PAGE;
    munmap(start, lead);
    munmap(start + lead + bytes, HUGE_PAGE - lead);
    madvise(start + lead, bytes, MADV_HUGEPAGE);
    return start + lead;
}

static void *map_with_spares(size_t size)
{
    char *block = map_aligned(size);
    for (char *place = block; place + HUGE_PAGE <= block + size; place += HUGE_PAGE) {
        Page *page = take_spare();
        if (page &&
            mremap(page, HUGE_PAGE, HUGE_PAGE, MREMAP_MAYMOVE | MREMAP_FIXED, place) == MAP_FAILED)
            munmap(page, HUGE_PAGE);
    }
    return block;
}

void *pages_allocate(size_t bytes)
{
    size_t size = sizeof(Header) + bytes, mapped = roundup(suited_to_pages(size), getpagesize());
    Header *header = mapped < HUGE_PAGE ? allocate_pixels(size, 1) : map_with_spares(mapped);
    header->size = mapped;
    return header + 1;
}

void pages_release(void *memory)
{
    if (!memory)
        return;
    Header *header = (Header *)memory - 1;
    size_t size = header->size;
    if (size < HUGE_PAGE) {
        free(header);
        return;
    }
    size_t kept = keep_spares((char *)header, size / HUGE_PAGE) * HUGE_PAGE;
    munmap((char *)header + kept, size - kept);
}
