/* Jacobi's method for eigenvectors, and Cholesky's for equations. The matrices have tens of rows
 * and are solved inside threads, each with the same result whatever the number of threads. */
#include "vseg/graph/dense.h"

#include <math.h>
#include <stddef.h>

enum { MAX_SWEEPS = 40 };

static void rotate(int n, double *a, double *b, ptrdiff_t step, double cosine, double sine)
{
    for (int i = 0; i < n; i++, a += step, b += step) {
        double first = *a;
        *a = cosine * first - sine * *b;
        *b = sine * first + cosine * *b;
    }
}

/* Gives whether any entry off the diagonal was worth clearing. */
static bool jacobi_sweep(int n, double *matrix, double *vectors)
{
    bool rotated = false;
    for (ptrdiff_t p = 0; p < n; p++) {
        for (ptrdiff_t q = p + 1; q < n; q++) {
            double pp = matrix[p * n + p], qq = matrix[q * n + q], pq = matrix[p * n + q];
            if (fabs(pq) <= 1e-13 * (fabs(pp) + fabs(qq)))
                continue;
            double ratio = (qq - pp) / (2 * pq);
            double tangent = copysign(1, ratio) / (fabs(ratio) + sqrt(ratio * ratio + 1));
            double cosine = 1 / sqrt(tangent * tangent + 1), sine = tangent * cosine;
            rotate(n, matrix + p * n, matrix + q * n, 1, cosine, sine);
            rotate(n, matrix + p, matrix + q, n, cosine, sine);
            rotate(n, vectors + p, vectors + q, n, cosine, sine);
            rotated = true;
        }
    }
    return rotated;
}

void dense_eigen(int n, double *matrix, double *values, double *vectors)
{
    for (int i = 0; i < n * n; i++)
        vectors[i] = i / n == i % n;
    for (int sweep = 0; sweep < MAX_SWEEPS && jacobi_sweep(n, matrix, vectors); sweep++)
        continue;
    for (int i = 0; i < n; i++)
        values[i] = matrix[i * n + i];
    for (int i = 0; i < n; i++) {
        int largest = i;
        for (int j = i + 1; j < n; j++)
            largest = values[j] > values[largest] ? j : largest;
        if (largest == i)
            continue;
        double value = values[largest];
        values[largest] = values[i];
        values[i] = value;
        rotate(n, vectors + i, vectors + largest, n, 0, 1);
    }
}

bool dense_solve(int n, double *matrix, double *right)
{
    for (ptrdiff_t i = 0; i < n; i++) {
        double *row = matrix + i * n;
        for (ptrdiff_t j = 0; j < i; j++)
            row[j] = (row[j] - dense_dot((int)j, row, matrix + j * n)) / matrix[j * n + j];
        double rest = row[i] - dense_dot((int)i, row, row);
        if (!(rest > 0))
            return false;
        row[i] = sqrt(rest);
        right[i] = (right[i] - dense_dot((int)i, row, right)) / row[i];
    }
    for (int i = n - 1; i >= 0; i--) {
        for (int j = i + 1; j < n; j++)
            right[i] -= matrix[j * n + i] * right[j];
        right[i] /= matrix[i * n + i];
    }
    return true;
}

void dense_multiply(int n, const double *a, bool transposed, const double *b, double *result)
{
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < n; j++) {
            result[i * n + j] = 0;
            for (int k = 0; k < n; k++)
                result[i * n + j] += a[transposed ? k * n + i : i * n + k] * b[k * n + j];
        }
    }
}
