/* Each component of the field is a quadratic in x and y, which covers a plane seen in perspective.
 * Random affine fits to three atoms give the start: the one with the least 40th percentile of error
 * wins, so objects may fill half of the frame. Reweighted least squares, with the weights of Geman
 * and McClure, does the rest. */
#include "vseg/pool/dominant.h"

#include "base/linear.h"
#include "base/memory.h"
#include "base/quantile.h"
#include "base/random.h"
#include "vseg/graph/dense.h"

#include <string.h>

enum { TERMS = 6, AFFINE_TERMS = 3, SAMPLES = 400, TRIALS = 32, ROUNDS = 5 };

typedef struct {
    double x[TERMS], y[TERMS];
} Field;

typedef struct {
    double terms[TERMS];
    Shift shift;
} Sample;

static void find_terms(const Atoms *atoms, int atom, double terms[TERMS])
{
    double x = 2.0 * atoms->shapes[atom].x / atoms->map.width - 1;
    double y = 2.0 * atoms->shapes[atom].y / atoms->map.height - 1;
    memcpy(terms, (double[]){1, x, y, x * x, x * y, y * y}, sizeof(double[TERMS]));
}

static Shift field_at(const Field *field, const double terms[TERMS])
{
    return (Shift){(float)dense_dot(TERMS, field->x, terms),
                   (float)dense_dot(TERMS, field->y, terms)};
}

static float error_of(const Field *field, const Sample *sample)
{
    Shift fitted = field_at(field, sample->terms);
    return length_of(fitted.x - sample->shift.x, fitted.y - sample->shift.y);
}

static float usual_error(const Field *field, const Sample *samples, int count)
{
    float errors[SAMPLES];
    for (int i = 0; i < count; i++)
        errors[i] = error_of(field, &samples[i]);
    return select_rank(errors, count, count * 2 / 5);
}

static Field fit(const Sample *samples, const double *weights, int count, int terms)
{
    Field field = {0};
    double for_x[TERMS * TERMS] = {0}, for_y[TERMS * TERMS] = {0};
    for (int i = 0; i < terms; i++)
        for_x[i * terms + i] = for_y[i * terms + i] = i ? 1e-4 : 1e-9;
    for (int i = 0; i < count; i++) {
        dense_add_equation(terms, samples[i].terms, samples[i].shift.x, weights[i], for_x, field.x);
        dense_add_equation(terms, samples[i].terms, samples[i].shift.y, weights[i], for_y, field.y);
    }
    return dense_solve(terms, for_x, field.x) && dense_solve(terms, for_y, field.y) ? field
                                                                                    : (Field){0};
}

static Field best_affine(const Sample *samples, int count)
{
    Random random = {0};
    Field best = {0};
    float least = INFINITY;
    for (int trial = 0; trial < TRIALS; trial++) {
        Sample three[3];
        for (int i = 0; i < 3; i++)
            three[i] = samples[random_below(&random, count)];
        Field field = fit(three, (double[]){1, 1, 1}, 3, AFFINE_TERMS);
        float error = usual_error(&field, samples, count);
        if (error < least) {
            least = error;
            best = field;
        }
    }
    return best;
}

static Field refit(const Field *field, const Sample *samples, int count)
{
    double weights[SAMPLES], scale = 3 * usual_error(field, samples, count) + 0.05;
    for (int i = 0; i < count; i++) {
        double error = error_of(field, &samples[i]) / scale;
        weights[i] = 1 / ((1 + error * error) * (1 + error * error));
    }
    return fit(samples, weights, count, TERMS);
}

Shift *dominant_shifts(const Atoms *atoms, const Shift *shifts)
{
    Sample samples[SAMPLES];
    Random random = {1};
    for (int i = 0; i < SAMPLES; i++) {
        int atom = atoms->map.u16[random_below(&random, (int)raster_pixels(&atoms->map))];
        find_terms(atoms, atom, samples[i].terms);
        samples[i].shift = shifts[atom];
    }
    Field field = best_affine(samples, SAMPLES);
    for (int round = 0; round < ROUNDS; round++)
        field = refit(&field, samples, SAMPLES);
    Shift *fitted = allocate(atoms->count, sizeof *fitted);
    for (int i = 0; i < atoms->count; i++) {
        double terms[TERMS];
        find_terms(atoms, i, terms);
        fitted[i] = field_at(&field, terms);
    }
    return fitted;
}
