#include "mvs/fuse/thinning.h"

#include "base/memory.h"
#include "mvs/voxels.h"

enum { KEPT_VIEWS = 7 };

typedef struct {
    Vec3 position; /* a running mean */
    float normal[3], colour[3];
    int points, view_count, views[KEPT_VIEWS];
} Cube;

struct Thinning {
    Voxels voxels;
    Cube *cubes;
};

Thinning *thinning_new(double voxel)
{
    Thinning *thinning = allocate(1, sizeof *thinning);
    thinning->voxels.size = voxel;
    return thinning;
}

void thinning_free(Thinning *thinning)
{
    if (!thinning)
        return;
    free(thinning->voxels.slots);
    free(thinning->cubes);
    free(thinning);
}

static void add_view(Cube *cube, int view)
{
    for (int i = 0; i < cube->view_count; i++)
        if (cube->views[i] == view)
            return;
    cube->views[cube->view_count++] = view;
}

static Vec3 vector_of(const float v[3])
{
    return (Vec3){v[0], v[1], v[2]};
}

/* The two sides of a thin wall would cancel, so the normal keeps to the side that came first. */
size_t thinning_add(Thinning *thinning, const Point *point, const int *views)
{
    size_t known = thinning->voxels.count,
           number = voxel_number(&thinning->voxels, point->position);
    if (number == known) {
        thinning->cubes = grow(thinning->cubes, known, sizeof *thinning->cubes);
        thinning->cubes[number] = (Cube){0};
    }
    Cube *cube = &thinning->cubes[number];
    double share = 1.0 / ++cube->points;
    bool same_side = vec_dot(vector_of(cube->normal), vector_of(point->normal)) >= 0;
    cube->position =
        vec_add(cube->position, vec_scale(vec_subtract(point->position, cube->position), share));
    for (int i = 0; i < 3; i++) {
        cube->normal[i] += same_side ? point->normal[i] : 0;
        cube->colour[i] += ((float)point->colour[i] - cube->colour[i]) * (float)share;
    }
    for (uint32_t rest = point->members; rest && cube->view_count < KEPT_VIEWS; rest &= rest - 1)
        add_view(cube, views[__builtin_ctz(rest)]);
    return thinning->voxels.count;
}

Point thinning_mean(const Thinning *thinning, size_t cube, const int **views)
{
    const Cube *c = &thinning->cubes[cube];
    Vec3 normal = vec_unit(vector_of(c->normal));
    Point point = {c->position,
                   {(float)normal.x, (float)normal.y, (float)normal.z},
                   .members = (1U << c->view_count) - 1};
    for (int i = 0; i < 3; i++)
        point.colour[i] = (uint8_t)(c->colour[i] + 0.5F);
    *views = c->views;
    return point;
}
