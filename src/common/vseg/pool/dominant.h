/* The smooth field that most of a frame follows: the camera's motion, or the main surface. */
#pragma once

#include "vseg/atoms.h"
#include "vseg/flow/flow.h"

/* Fits the atoms' shifts, and gives the field at each atom. */
Shift *dominant_shifts(const Atoms *atoms, const Shift *shifts);
