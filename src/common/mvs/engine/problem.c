/* With (R, t) from the reference's frame to a source's, and z = f B / d,
 *
 *   (u, v, 1)  ~  K' (R K^-1 (x, y, 1) + t d / f B),
 *   (x, y, 1) / d  =  K R^T (K'^-1 (u, v, 1) z' - t) / f B.
 *
 * Transposing an image swaps the first two rows of its K. */
#include "mvs/engine/problem.h"

/* How far beyond the search range a disparity may drift, where the range is only a guess. */
#define FLOOR_SHARE 0.1
#define CEILING_FACTOR 3.0
/* A source counts as at most this much nearer to the scene, for that varies across an image. */
#define MAX_APPROACH 1.5

typedef struct {
    Mat3 to_image, to_ray;
} Calibration;

static Calibration calibration_of(const Pinhole *camera, int level, bool transposed)
{
    double fx = ldexp(camera->fx, -level), cx = ldexp(camera->cx, -level) - 0.5;
    double fy = ldexp(camera->fy, -level), cy = ldexp(camera->cy, -level) - 0.5;
    Mat3 k = {{{fx, 0, cx}, {0, fy, cy}, {0, 0, 1}}};
    Mat3 inverse = {{{1 / fx, 0, -cx / fx}, {0, 1 / fy, -cy / fy}, {0, 0, 1}}};
    Mat3 swap = {{{0, 1, 0}, {1, 0, 0}, {0, 0, 1}}};
    return transposed ? (Calibration){mat_multiply(swap, k), mat_multiply(inverse, swap)}
                      : (Calibration){k, inverse};
}

/* The matrix [left R right | left t] with a factor on each part. */
static Projection projection_of(Mat3 left, const Pose *pose, Mat3 right, double on_r, double on_t)
{
    Mat3 m = mat_multiply(left, mat_multiply(pose->rotation, right));
    Vec3 t = vec_scale(mat_apply(left, pose->translation), on_t);
    const double last[] = {t.x, t.y, t.z};
    Projection projection;
    for (int i = 0; i < 3; i++) {
        Vec3 row = vec_scale(m.row[i], on_r);
        projection.row[i][0] = (float)row.x;
        projection.row[i][1] = (float)row.y;
        projection.row[i][2] = (float)row.z;
        projection.row[i][3] = (float)last[i];
    }
    return projection;
}

static Vec3 source_centre(const Task *task, int source)
{
    return pose_between(&task->sources[source]->camera.pose, &task->reference->camera.pose)
        .translation;
}

/* A step along the line of sight gives less parallax than one across it. */
static double typical_baseline(const Task *task)
{
    double sum = 0;
    for (int s = 0; s < task->source_count; s++) {
        Vec3 centre = source_centre(task, s);
        sum += vec_length((Vec3){centre.x, centre.y, 0.3 * centre.z});
    }
    return MAX(sum / task->source_count, 1e-6 * task->near);
}

/* Leans towards the same level. */
static int levels_apart(double zoom)
{
    return (int)(log2(zoom) + copysign(0.3, zoom - 1));
}

int zoom_levels_for(double focal_ratio)
{
    return levels_apart(focal_ratio * MAX_APPROACH);
}

/* The source's level at which its pixels are about as large on the surface as the reference's. */
static int matching_level(const Task *task, int source, int level, bool transposed)
{
    const Frame *frame = task->sources[source];
    if (!frame->pyramid.count)
        return 0;
    Vec3 middle = {0, 0, sqrt(task->near * task->far)};
    double distance = vec_length(vec_subtract(middle, source_centre(task, source)));
    double zoom = frame->camera.fx / task->reference->camera.fx *
                  CLAMP(middle.z / distance, 1 / MAX_APPROACH, MAX_APPROACH);

    return CLAMP(level + levels_apart(zoom), transposed ? frame->pyramid.first_transposed : 0,
                 frame->pyramid.last);
}

static Source source_of(const Task *task, int index, int level, bool transposed, double depth_unit)
{
    const Frame *frame = task->sources[index];
    const Pinhole *camera = &frame->camera;
    int own_level = matching_level(task, index, level, transposed);
    Calibration reference = calibration_of(&task->reference->camera, level, transposed);
    Calibration own = calibration_of(camera, own_level, transposed);
    Pose there = pose_between(&task->reference->camera.pose, &camera->pose),
         back = pose_inverse(&there);
    Vec3 centre = vec_scale(back.translation, 1 / depth_unit);
    Source source = {
        .texture = frame->pyramid.count
                       ? frame->pyramid.textures[own_level][transposed]
                       : (Texture){.width = camera->width, .height = camera->height},
        .forward = projection_of(own.to_image, &there, reference.to_ray, 1, 1 / depth_unit),
        .backward =
            projection_of(reference.to_image, &back, own.to_ray, 1 / depth_unit, 1 / depth_unit),
        .centre = {(float)(transposed ? centre.y : centre.x),
                   (float)(transposed ? centre.x : centre.y), (float)centre.z},
        .depth_scale = (float)(1 << own_level),
        .depth = frame->depth};
    return source;
}

Problem problem_of(const Task *task, int level, bool transposed)
{
    const Pinhole *camera = &task->reference->camera;
    Mat3 k = calibration_of(camera, level, transposed).to_image;
    int width = ((camera->width - 1) >> level) + 1, height = ((camera->height - 1) >> level) + 1;
    double unit = ldexp(sqrt(camera->fx * camera->fy), -level) * typical_baseline(task);
    Problem problem = {.grid = transposed ? grid_of(height, width) : grid_of(width, height),
                       .transposed = transposed,
                       .fx = (float)(k.row[0].x + k.row[0].y),
                       .fy = (float)(k.row[1].x + k.row[1].y),
                       .cx = (float)k.row[0].z,
                       .cy = (float)k.row[1].z,
                       .depth_unit = (float)unit,
                       .lowest = (float)(unit / task->far),
                       .highest = (float)(unit / task->near),
                       .floor = (float)(unit / task->far * (task->bounded ? 1 : FLOOR_SHARE)),
                       .ceiling = (float)(unit / task->near * (task->bounded ? 1 : CEILING_FACTOR)),
                       .model = task->settings->model,
                       .source_count = task->source_count};
    for (int s = 0; s < task->source_count; s++)
        problem.sources[s] = source_of(task, s, level, transposed, unit);
    return problem;
}
