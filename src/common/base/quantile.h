#pragma once

/* The value of that rank, from 0 for the least. Reorders the values. */
float select_rank(float *values, int count, int rank);
