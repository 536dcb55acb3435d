/* Sorts sparse points by view, in a fixed amount of memory and a temporary file. */
#pragma once

#include "mvs/sparse/points.h"

typedef struct Shelves Shelves;

Shelves *shelves_new(int count);
/* Safe on NULL. */
void shelves_free(Shelves *shelves);

bool shelves_put(Shelves *shelves, int shelf, const SparsePoint *point);
/* Appends a shelf's points and sorts them all. Several threads may get while none puts. */
bool shelves_get(const Shelves *shelves, int shelf, SparsePoints *points);
