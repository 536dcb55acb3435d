/* A posed pinhole camera. The image spans (0, 0) to (width, height), so the centre of pixel
 * (column, row) is at (column + 0.5, row + 0.5). The camera looks along +z, with y down. */
#pragma once

#include "base/linear.h"

#include <stdbool.h>

typedef struct {
    Mat3 rotation;
    Vec3 translation;
} Pose;

typedef struct {
    int width, height;
    double fx, fy, cx, cy;
    Pose pose; /* world to camera */
} Pinhole;

static inline Vec3 pose_apply(const Pose *pose, Vec3 point)
{
    return vec_add(mat_apply(pose->rotation, point), pose->translation);
}

/* The inverse of a camera's pose has the camera's centre as its translation. */
static inline Pose pose_inverse(const Pose *pose)
{
    Mat3 back = mat_transpose(pose->rotation);
    return (Pose){back, vec_scale(mat_apply(back, pose->translation), -1)};
}

/* From one camera's frame to another's. */
static inline Pose pose_between(const Pose *from, const Pose *to)
{
    Pose back = pose_inverse(from);
    return (Pose){mat_multiply(to->rotation, back.rotation), pose_apply(to, back.translation)};
}

/* The point in the camera's frame that lies at an image position and depth. */
static inline Vec3 pinhole_lift(const Pinhole *camera, double x, double y, double depth)
{
    return (Vec3){(x - camera->cx) / camera->fx * depth, (y - camera->cy) / camera->fy * depth,
                  depth};
}

/* The image position (x, y) and depth (z) of a point in the camera's frame. */
static inline Vec3 pinhole_project(const Pinhole *camera, Vec3 p)
{
    return (Vec3){camera->fx * p.x / p.z + camera->cx, camera->fy * p.y / p.z + camera->cy, p.z};
}

/* Whether what pinhole_project() gave lies in front of the camera and inside the image. */
static inline bool pinhole_sees(const Pinhole *camera, Vec3 at)
{
    return at.z > 0 && at.x >= 0 && at.y >= 0 && at.x < camera->width && at.y < camera->height;
}

/* The camera of the image when it is shrunk, if need be, to at most `side` pixels each way. */
static inline Pinhole pinhole_within(const Pinhole *c, int side)
{
    double scale = MIN(1, (double)side / MAX(c->width, c->height));
    double width = MAX(round(c->width * scale), 1), sx = width / c->width;
    double height = MAX(round(c->height * scale), 1), sy = height / c->height;
    return (Pinhole){(int)width, (int)height, c->fx * sx, c->fy * sy,
                     c->cx * sx, c->cy * sy,  c->pose};
}
