/* What COLMAP's text and binary models share: records that refer to each other by id.
 *
 * The files `rigs` and `frames` are not needed, for `images` holds each image's composed pose. */
#pragma once

#include "mvs/model/model.h"

typedef struct {
    int64_t id;
    int index;
} IdEntry;

typedef struct {
    Model *model;
    Lens *lenses;
    IdEntry *lens_ids, *photo_ids;
    int lens_count;
    int *track, track_length; /* the photographs that see the point being read */
    size_t strays;            /* observations by images that the model lacks */
} Colmap;

/* Call these in this order. */
bool colmap_add_camera(Colmap *colmap, int64_t id, int model, const double size[2],
                       const double *parameters);
bool colmap_finish_cameras(Colmap *colmap);
/* The pose is qw qx qy qz tx ty tz. */
bool colmap_add_image(Colmap *colmap, int64_t id, const double pose[7], int64_t camera,
                      const char *name, size_t name_length);
bool colmap_finish_images(Colmap *colmap);
/* Each point's observers come before it. */
void colmap_add_observer(Colmap *colmap, int64_t image);
bool colmap_add_point(Colmap *colmap, int64_t id, const double position[3]);
/* Frees all but the model, and gives `ok`. */
bool colmap_finish(Colmap *colmap, bool ok);

/* Between a rotation and its quaternion w x y z, which need not have unit length. */
Mat3 rotation_of_quaternion(const double q[4]);
void quaternion_of_rotation(Mat3 rotation, double q[4]);
