#include "mvs/export/maps.h"

#include "mvs/undistort/canvas.h"

static Vec3 point_at(const Pinhole *camera, const Raster *depth, int x, int y)
{
    bool inside = x >= 0 && y >= 0 && x < depth->width && y < depth->height;
    return pinhole_lift(camera, x + 0.5, y + 0.5,
                        inside ? depth->f32[(size_t)y * depth->width + x] : 0);
}

/* Towards the neighbour that is nearer in depth, so as not to cross an edge. */
static Vec3 tangent_at(const Pinhole *camera, const Raster *depth, int x, int y, int dx, int dy)
{
    Vec3 here = point_at(camera, depth, x, y);
    Vec3 ahead = vec_subtract(point_at(camera, depth, x + dx, y + dy), here);
    Vec3 behind = vec_subtract(here, point_at(camera, depth, x - dx, y - dy));
    Vec3 step = fabs(ahead.z) < fabs(behind.z) ? ahead : behind;
    return fabs(step.z) < here.z ? step : (Vec3){dx, dy, 0};
}

static Raster unit_normals(const Pinhole *camera, const Raster *depth, const Raster *stored)
{
    Raster normal = raster_zeroed(depth->width, depth->height, 3, SAMPLE_F32);
#pragma omp parallel for
    for (int y = 0; y < depth->height; y++)
        for (int x = 0; x < depth->width; x++) {
            size_t at = (size_t)y * depth->width + x;
            if (!(depth->f32[at] > 0))
                continue;
            const int8_t *s = stored->data ? stored->i8 + 3 * at : NULL;
            Vec3 n = vec_unit(s ? (Vec3){s[0], s[1], s[2]}
                                : vec_cross(tangent_at(camera, depth, x, y, 0, 1),
                                            tangent_at(camera, depth, x, y, 1, 0)));
            float *to = normal.f32 + 3 * at;
            to[0] = (float)n.x, to[1] = (float)n.y, to[2] = (float)n.z;
        }
    return normal;
}

static bool move_to_original_grid(const View *view, ExportMaps *maps)
{
    Canvas canvas;
    if (!canvas_load(&canvas, view))
        return false;
    Warp warp = photograph_from_canvas(&canvas);
    ExportMaps moved = {warp_depth(&warp, &maps->depth), warp_nearest(&warp, &maps->normal)};
    maps_free(maps);
    *maps = moved;
    return true;
}

bool maps_read(const View *view, bool original_grid, ExportMaps *maps)
{
    Raster stored = {0};
    *maps = (ExportMaps){0};
    if (!view_read(view, LAYER_DEPTH, &maps->depth) ||
        (view_has(view, LAYER_NORMAL) && !view_read(view, LAYER_NORMAL, &stored)))
        return false;
    maps->normal = unit_normals(&view->camera, &maps->depth, &stored);
    raster_free(&stored);
    return !original_grid || move_to_original_grid(view, maps);
}

void maps_free(ExportMaps *maps)
{
    raster_free(&maps->depth);
    raster_free(&maps->normal);
}
