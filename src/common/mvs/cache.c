#include "mvs/cache.h"

#include "base/memory.h"

#include <pthread.h>
#include <sys/queue.h>

typedef struct Slot {
    void *entry;
    int holders;
    bool making;
    TAILQ_ENTRY(Slot) link;
} Slot;

struct Cache {
    CachePolicy policy;
    Slot *slots;
    TAILQ_HEAD(, Slot) idle; /* made but not held, the longest idle first */
    int idle_count;
    pthread_mutex_t lock;
    pthread_cond_t made;
};

Cache *cache_new(CachePolicy policy)
{
    Cache *cache = allocate(1, sizeof *cache);
    *cache = (Cache){.policy = policy,
                     .slots = allocate(policy.count, sizeof *cache->slots),
                     .lock = PTHREAD_MUTEX_INITIALIZER,
                     .made = PTHREAD_COND_INITIALIZER};
    TAILQ_INIT(&cache->idle);
    return cache;
}

static void leave_idle(Cache *cache, Slot *slot)
{
    TAILQ_REMOVE(&cache->idle, slot, link);
    cache->idle_count--;
}

static void evict(Cache *cache, int keep)
{
    while (cache->idle_count > keep) {
        Slot *slot = TAILQ_FIRST(&cache->idle);
        leave_idle(cache, slot);
        cache->policy.destroy(cache->policy.context, slot->entry);
        slot->entry = NULL;
    }
}

void cache_free(Cache *cache)
{
    evict(cache, 0);
    free(cache->slots);
    free(cache);
}

/* Is called with the lock, and drops it while it works. */
static bool make_unless_begun(Cache *cache, int view)
{
    Slot *slot = &cache->slots[view];
    if (slot->entry || slot->making)
        return true;
    slot->making = true;
    pthread_mutex_unlock(&cache->lock);
    void *entry = cache->policy.make(cache->policy.context, view);
    pthread_mutex_lock(&cache->lock);
    slot->entry = entry;
    slot->making = false;
    pthread_cond_broadcast(&cache->made);
    return entry;
}

bool cache_acquire(Cache *cache, const int *views, int count, void **entries)
{
    bool ok = true;
    pthread_mutex_lock(&cache->lock);
    for (int i = 0; i < count; i++) {
        Slot *slot = &cache->slots[views[i]];
        if (slot->holders++ == 0 && slot->entry)
            leave_idle(cache, slot);
    }
    evict(cache, cache->policy.spare);
    for (int i = 0; ok && i < count; i++)
        ok = make_unless_begun(cache, views[i]);
    for (int i = 0; ok && i < count; i++) {
        while (cache->slots[views[i]].making)
            pthread_cond_wait(&cache->made, &cache->lock);
        ok = make_unless_begun(cache, views[i]); /* meets another thread's failure for itself */
        entries[i] = cache->slots[views[i]].entry;
    }
    pthread_mutex_unlock(&cache->lock);
    return ok;
}

void cache_release(Cache *cache, const int *views, int count)
{
    pthread_mutex_lock(&cache->lock);
    for (int i = 0; i < count; i++) {
        Slot *slot = &cache->slots[views[i]];
        if (--slot->holders == 0 && slot->entry) {
            TAILQ_INSERT_TAIL(&cache->idle, slot, link);
            cache->idle_count++;
        }
    }
    pthread_mutex_unlock(&cache->lock);
}
