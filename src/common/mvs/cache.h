/* What is made from each view, kept for as long as it is needed and shared between threads. */
#pragma once

#include <stdbool.h>

typedef struct Cache Cache;

typedef struct {
    int count; /* of views */
    int spare; /* the entries to keep while nobody holds them */
    void *context;
    void *(*make)(void *context, int view); /* NULL on failure */
    void (*destroy)(void *context, void *entry);
} CachePolicy;

Cache *cache_new(CachePolicy policy);
void cache_free(Cache *cache);

/* Holds the views' entries. Threads that ask for the same ones share the work of making them.
 * Release the views even if this fails. */
bool cache_acquire(Cache *cache, const int *views, int count, void **entries);
void cache_release(Cache *cache, const int *views, int count);
