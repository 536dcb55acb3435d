/* Weights as a user types them. */
#pragma once

#include <stdbool.h>

/* Takes one number for all the names, or one for each, or NAME=NUMBER for some; with commas
 * between. With NULL for the names it checks the form alone. */
bool parse_weights(const char *text, const char *const *names, double *weights);
