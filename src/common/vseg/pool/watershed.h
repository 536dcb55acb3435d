/* Boundaries in one image: oriented gradients, and the watershed that cuts it into atoms. */
#pragma once

#include "image/plane.h"
#include "vseg/atoms.h"

enum { ORIENTATIONS = 4 };

/* The strength of a boundary whose normal points right, down and right, down, or down and left. */
typedef struct {
    Plane across[ORIENTATIONS];
} Gradients;

Gradients gradients_new(const Plane lab[3]);
void gradients_free(Gradients *gradients);

/* Sets the map and the count. */
Atoms watershed(const Plane lab[3]);
