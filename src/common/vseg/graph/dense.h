/* Small dense matrices of doubles, square and row by row. */
#pragma once

#include <stdbool.h>

/* Of a symmetric matrix, which is destroyed: values from the largest, vectors in the columns. */
void dense_eigen(int n, double *matrix, double *values, double *vectors);
/* Replaces `right` by the solution, for a positive definite matrix, which is destroyed. Fails,
 * with no message, if the matrix is singular. */
bool dense_solve(int n, double *matrix, double *right);
/* result = a b, or a' b. */
void dense_multiply(int n, const double *a, bool transposed, const double *b, double *result);

/* Adds one weighted equation, terms . x = value, to the normal equations of a least-squares fit. */
static inline void dense_add_equation(int n, const double *terms, double value, double weight,
                                      double *matrix, double *right)
{
    for (int i = 0; i < n; i++) {
        right[i] += weight * terms[i] * value;
        for (int j = 0; j < n; j++)
            matrix[i * n + j] += weight * terms[i] * terms[j];
    }
}

/* The n (n + 1) / 2 terms of a quadratic form, row by row from the diagonal on. */
static inline void dense_products(int n, const double *terms, double *products)
{
    for (int i = 0; i < n; i++)
        for (int j = i; j < n; j++)
            *products++ = terms[i] * terms[j];
}

static inline double dense_dot(int n, const double *a, const double *b)
{
    double sum = 0;
    for (int i = 0; i < n; i++)
        sum += a[i] * b[i];
    return sum;
}
