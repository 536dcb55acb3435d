/* The parts of the method that --without leaves out, as bits in the order of their names. */
#pragma once

#include <stdbool.h>

enum {
    WITHOUT_NORMALS = 1 << 0,
    WITHOUT_PRIORS = 1 << 1,
    WITHOUT_TEMPORAL = 1 << 2,
    WITHOUT_BILATERAL = 1 << 3,
    WITHOUT_GEOMETRIC = 1 << 4,
    WITHOUT_ALL = (1 << 5) - 1
};

/* Adds the parts in a list with commas. */
bool ablations_parse(const char *text, unsigned *without);
/* The caller frees the list. */
char *ablations_format(unsigned without);
