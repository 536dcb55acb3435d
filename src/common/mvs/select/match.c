/* Each leading corner of a view is compared with the corners near its epipolar line in about twenty
 * other views, near and far. The poses tell how a small patch that faces the camera turns and
 * scales at each depth, so plain correlation suffices. A corner becomes a point if two views agree
 * on its depth, or, where that is rare, if one view matches it very well.
 *
 * A ray r at inverse depth w lands at the homogeneous pixel K (R r + w t) of the other view. */
#include "mvs/select/match.h"

#include "base/jobs.h"
#include "base/memory.h"
#include "base/progress.h"
#include "mvs/select/corners.h"
#include "mvs/select/rank.h"

#include <omp.h>
#include <unistd.h>

enum { PARTNERS = 20, PARTNER_POOL = 192, RADIUS = 3, SPACING = 2, FEW_POINTS = 40 };
enum { PATCH = (2 * RADIUS + 1) * (2 * RADIUS + 1) };

#define PIXEL_ERROR 1.8
#define GOOD_MATCH 0.8F
#define SURE_MATCH 0.9F
#define CLEAR_LEAD 0.08F

typedef struct {
    float correlation; /* 0 for no match */
    double inverse_depth, error;
} Match;

typedef struct {
    Corners own, other;
    int partners[PARTNERS], partner_count;
    float patches[MAX_CORNERS][PATCH];
    Match matches[MAX_CORNERS][PARTNERS];
} Bench;

typedef struct {
    const Scene *scene;
    const Vec3 *centres;
    Worklist views;
    Shelves *found;
    int file; /* holds each view's Corners */
    bool *needed;
    Bench *benches; /* for each worker */
    Progress progress;
} Work;

/* The nearest ten, then ever sparser ones: frames of a video need partners far down the list. */
static int choose_partners(const Work *work, int view, int partners[PARTNERS])
{
    int pool[PARTNER_POOL], count = 0;
    int size = nearest_views(work->scene, work->centres, view, PARTNER_POOL, pool);
    const int dense = PARTNERS / 2;
    for (int rank = -1; count < MIN(size, PARTNERS); count++) {
        double spread =
            dense * pow((double)size / dense, (count + 1.0 - dense) / (PARTNERS - dense));
        rank = count < dense ? count : CLAMP((int)spread - 1, rank + 1, size - 1);
        partners[count] = pool[rank];
    }
    return count;
}

/* Samples a patch along two axes, and gives it mean 0 and length 1. Fails near the border. */
static bool sample_patch(const Corners *c, Vec3 at, Vec3 across, Vec3 down, float patch[PATCH])
{
    const int width = c->camera.width;
    double reach_x = RADIUS * (fabs(across.x) + fabs(down.x)) + 1;
    double reach_y = RADIUS * (fabs(across.y) + fabs(down.y)) + 1;
    if (!(at.x > reach_x && at.y > reach_y && at.x < width - reach_x &&
          at.y < c->camera.height - reach_y))
        return false;
    float sum = 0, squares = 0, *to = patch;
    for (int j = -RADIUS; j <= RADIUS; j++)
        for (int i = -RADIUS; i <= RADIUS; i++, to++) {
            int x = (int)(at.x + i * across.x + j * down.x),
                y = (int)(at.y + i * across.y + j * down.y);
            *to = c->grey[y * width + x];
            sum += *to, squares += *to * *to;
        }
    float mean = sum / PATCH, gain = 1 / sqrtf(MAX(squares - sum * mean, 1));
    for (int i = 0; i < PATCH; i++)
        patch[i] = (patch[i] - mean) * gain;
    return true;
}

/* A corner's ray, its neighbours to the right and below, and the baseline, all in the other view's
 * homogeneous pixels. */
typedef struct {
    Vec3 ray, right, below, baseline;
} Epipolar;

static Vec3 to_pixels(const Pinhole *c, Vec3 p)
{
    return (Vec3){c->fx * p.x + c->cx * p.z, c->fy * p.y + c->cy * p.z, p.z};
}

static Vec3 land(Vec3 ray, Vec3 baseline, double inverse_depth)
{
    Vec3 p = vec_add(ray, vec_scale(baseline, inverse_depth));
    return vec_scale(p, 1 / p.z);
}

static Match try_corner(const Corners *other, int corner, const Epipolar *e, const float *own)
{
    Vec3 at = {other->x[corner], other->y[corner], 1};
    Vec3 a = vec_subtract(e->ray, vec_scale(at, e->ray.z));
    Vec3 b = vec_subtract(vec_scale(at, e->baseline.z), e->baseline);
    double w = vec_dot(a, b) / vec_dot(b, b), z = e->ray.z + w * e->baseline.z;
    if (!(w > 0 && z > 0))
        return (Match){0};
    Vec3 centre = land(e->ray, e->baseline, w);
    Vec3 across = vec_subtract(land(e->right, e->baseline, w), centre);
    Vec3 down = vec_subtract(land(e->below, e->baseline, w), centre);
    double area = vec_cross(across, down).z / (SPACING * SPACING);
    float patch[PATCH], correlation = 0;
    if (!(area > 0.1 && area < 10) || !sample_patch(other, at, across, down, patch))
        return (Match){0};
#pragma omp simd reduction(+ : correlation)
    for (int i = 0; i < PATCH; i++)
        correlation += own[i] * patch[i];
    return (Match){correlation, w, PIXEL_ERROR * z / vec_length(b)};
}

static Match search_line(const Corners *other, const Epipolar *e, const float *own)
{
    Vec3 line = vec_cross(e->ray, e->baseline);
    line = vec_scale(line, 1 / (PIXEL_ERROR * hypot(line.x, line.y)));
    const float a = (float)line.x, b = (float)line.y, c = (float)line.z;
    Match best = {0};
    float second = 0;
    for (int i = 0; i < other->count; i++) {
        if (!(fabsf(a * other->x[i] + b * other->y[i] + c) < 1))
            continue;
        Match match = try_corner(other, i, e, own);
        second = MAX(second, MIN(match.correlation, best.correlation));
        if (match.correlation > best.correlation)
            best = match;
    }
    return best.correlation > MAX(GOOD_MATCH, second + CLEAR_LEAD) ? best : (Match){0};
}

static void match_partner(Bench *bench, int partner)
{
    const Pinhole *own = &bench->own.camera, *other = &bench->other.camera;
    Pose pose = pose_between(&own->pose, &other->pose);
    for (int i = 0; i < bench->own.leading; i++) {
        double x = bench->own.x[i], y = bench->own.y[i];
        Epipolar e = {
            to_pixels(other, mat_apply(pose.rotation, pinhole_lift(own, x, y, 1))),
            to_pixels(other, mat_apply(pose.rotation, pinhole_lift(own, x + SPACING, y, 1))),
            to_pixels(other, mat_apply(pose.rotation, pinhole_lift(own, x, y + SPACING, 1))),
            to_pixels(other, pose.translation)};
        bench->matches[i][partner] = search_line(&bench->other, &e, bench->patches[i]);
    }
}

static bool load_corners(const Work *work, int view, Corners *corners)
{
    return pread(work->file, corners, sizeof *corners, view * (off_t)sizeof *corners) ==
               sizeof *corners ||
           fail_errno("cannot read a temporary file");
}

static bool save_corners(void *context, int view, int worker)
{
    Work *work = context;
    Corners *corners = &work->benches[worker].own;
    if (!work->needed[view])
        return true;
    return corners_find(&work->scene->views[view], corners) &&
           (pwrite(work->file, corners, sizeof *corners, view * (off_t)sizeof *corners) ==
                sizeof *corners ||
            fail("cannot write a temporary file: is the disk of TMPDIR full?"));
}

static bool match_view(void *context, int job, int worker)
{
    Work *work = context;
    Bench *bench = &work->benches[worker];
    const Corners *own = &bench->own;
    if (!load_corners(work, work->views.views[job], &bench->own))
        return false;
    for (int i = 0; i < own->leading; i++)
        sample_patch(own, (Vec3){own->x[i], own->y[i], 1}, (Vec3){SPACING, 0, 0},
                     (Vec3){0, SPACING, 0}, bench->patches[i]);
    bench->partner_count = choose_partners(work, work->views.views[job], bench->partners);
    for (int p = 0; p < bench->partner_count; p++) {
        if (!load_corners(work, bench->partners[p], &bench->other))
            return false;
        match_partner(bench, p);
    }
    return true;
}

static bool agree(const Match *a, const Match *b)
{
    return b->correlation > 0 && fabs(a->inverse_depth - b->inverse_depth) < a->error + b->error;
}

/* Of the matches that measure a depth, the most precise of those that most others agree with. */
static const Match *best_match(const Match *matches, int count, int *votes)
{
    const Match *best = NULL;
    *votes = 0;
    for (const Match *m = matches; m < matches + count; m++) {
        int agreeing = 0;
        if (m->correlation == 0 || m->inverse_depth < 2 * m->error)
            continue;
        for (int i = 0; i < count; i++)
            agreeing += agree(m, &matches[i]);
        if (!best || agreeing > *votes || (agreeing == *votes && m->error < best->error))
            best = m, *votes = agreeing;
    }
    return best;
}

static bool add_points(Work *work, const Bench *bench, int view, bool confirmed, int *added)
{
    const Corners *own = &bench->own;
    Pose to_world = pose_inverse(&own->camera.pose);
    for (int i = 0, votes; i < own->leading; i++) {
        const Match *best = best_match(bench->matches[i], bench->partner_count, &votes);
        if (!best || (confirmed ? votes < 2 : votes > 1 || best->correlation < SURE_MATCH))
            continue;
        Vec3 local = pinhole_lift(&own->camera, own->x[i], own->y[i], 1 / best->inverse_depth);
        SparsePoint point = {pose_apply(&to_world, local), .id = found_id(view, i)};
        for (int p = 0; p < bench->partner_count; p++)
            if (agree(best, &bench->matches[i][p]))
                point.observers[point.count++] = bench->partners[p];
        if (!shelves_put(work->found, view, &point))
            return false;
        ++*added;
    }
    return true;
}

static bool deliver_points(void *context, int job, int worker)
{
    Work *work = context;
    const Bench *bench = &work->benches[worker];
    int view = work->views.views[job], added = 0;
    progress_advance(&work->progress);
    return add_points(work, bench, view, true, &added) &&
           (added >= FEW_POINTS || add_points(work, bench, view, false, &added));
}

static void mark_needed(Work *work)
{
    bool all = work->views.count == work->scene->count;
    for (int i = 0; i < work->views.count; i++) {
        int partners[PARTNERS], view = work->views.views[i];
        work->needed[view] = true;
        for (int p = all ? 0 : choose_partners(work, view, partners); p > 0; p--)
            work->needed[partners[p - 1]] = true;
    }
}

bool match_views(const Scene *scene, const Vec3 *centres, Worklist views, Shelves *found)
{
    int workers = MIN(omp_get_max_threads(), scene->count);
    Work work = {.scene = scene, .centres = centres, .views = views, .found = found};
    if ((work.file = open_scratch_file()) < 0)
        return false;
    work.needed = allocate(scene->count, sizeof *work.needed);
    work.benches = allocate(workers, sizeof *work.benches);
    work.progress = progress_start("views matched", views.count);
    mark_needed(&work);
    bool ok = jobs_run(&(Jobs){scene->count, workers, 1, &work, save_corners, NULL}) &&
              jobs_run(&(Jobs){views.count, workers, 1, &work, match_view, deliver_points});
    free(work.benches);
    free(work.needed);
    close(work.file);
    return ok;
}
