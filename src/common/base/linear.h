/* Small linear algebra in double precision. */
#pragma once

#include <math.h>
#include <sys/param.h> /* MIN, MAX */

#define CLAMP(value, low, high) MIN(MAX(value, low), high)
#define RADIANS(degrees) ((degrees) * (M_PI / 180))

typedef struct {
    double x, y, z;
} Vec3;

typedef struct {
    Vec3 row[3];
} Mat3;

static inline Vec3 vec_add(Vec3 a, Vec3 b)
{
    return (Vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline Vec3 vec_subtract(Vec3 a, Vec3 b)
{
    return (Vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline Vec3 vec_scale(Vec3 a, double factor)
{
    return (Vec3){a.x * factor, a.y * factor, a.z * factor};
}

static inline double vec_dot(Vec3 a, Vec3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline Vec3 vec_cross(Vec3 a, Vec3 b)
{
    return (Vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double vec_length(Vec3 a)
{
    return sqrt(vec_dot(a, a));
}

/* The zero vector stays zero. */
static inline Vec3 vec_unit(Vec3 a)
{
    double length = vec_length(a);
    return length > 0 ? vec_scale(a, 1 / length) : a;
}

static inline Vec3 mat_apply(Mat3 m, Vec3 v)
{
    return (Vec3){vec_dot(m.row[0], v), vec_dot(m.row[1], v), vec_dot(m.row[2], v)};
}

static inline Mat3 mat_transpose(Mat3 m)
{
    Vec3 a = m.row[0], b = m.row[1], c = m.row[2];
    return (Mat3){{{a.x, b.x, c.x}, {a.y, b.y, c.y}, {a.z, b.z, c.z}}};
}

static inline Mat3 mat_multiply(Mat3 a, Mat3 b)
{
    Mat3 t = mat_transpose(b);
    return (Mat3){{mat_apply(t, a.row[0]), mat_apply(t, a.row[1]), mat_apply(t, a.row[2])}};
}
