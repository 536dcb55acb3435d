#include "base/pages.h"

#include "base/memory.h"

#include <pthread.h>
#include <stdint.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

/* At most one page in so many is kept, which leaves room under the peak for other memory. */
enum { SPARE_SHARE = 3 };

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
    size_t kept = MIN(count, pool.most_used / SPARE_SHARE - pool.spares);
    for (size_t i = 0; i < kept; i++) {
        Page *page = (Page *)(pages + i * HUGE_PAGE);
        page->next = pool.spare;
        pool.spare = page;
    }
    pool.spares += kept;
    pool.used -= count;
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

static size_t mapped_size(size_t bytes)
{
    return roundup(suited_to_pages(bytes), (size_t)getpagesize());
}

void *pages_allocate(size_t bytes)
{
    size_t size = mapped_size(bytes);
    if (size < HUGE_PAGE)
        return allocate_pixels(bytes, 1);
    char *block = map_aligned(size);
    for (char *place = block; place + HUGE_PAGE <= block + size; place += HUGE_PAGE) {
        Page *page = take_spare();
        if (page &&
            mremap(page, HUGE_PAGE, HUGE_PAGE, MREMAP_MAYMOVE | MREMAP_FIXED, place) == MAP_FAILED)
            munmap(page, HUGE_PAGE);
    }
    return block;
}

void pages_release(void *block, size_t bytes)
{
    size_t size = mapped_size(bytes);
    if (size < HUGE_PAGE) {
        free(block);
        return;
    }
    size_t kept = keep_spares(block, size / HUGE_PAGE) * HUGE_PAGE;
    munmap((char *)block + kept, size - kept);
}
