/* The view is divided into 8 x 8 cells, each with a probe at the depth of its sparse points. A
 * candidate's worth q for a cell is the product of
 *
 *     angle       min(1, a / 8)^1.5 exp(-(max(0, a - 15) / 30)^2), with a in degrees at the probe
 *     scale       min(1, 1.3 s)^2 min(1, 2 / s), with s its resolution there over the view's
 *     visibility  1 if it sees a point of the cell; else, if the probe is in its image, 0.15 plus
 *                 0.6 times the share of such cells with points in which it does see one.
 *
 * Sources are taken greedily by the sum of q / (1 + c)^2 over the cells, where c is the sum of q
 * of those already taken. So parts of the view that few cameras see get their sources too. A
 * candidate that stands beside a source adds little, and is held back. */
#include "mvs/select/rank.h"

#include "base/memory.h"

enum { GRID = 8, CELLS = GRID * GRID, MAX_SAMPLES = 1024, SHORTLIST = 40 };

typedef struct {
    int view;
    uint64_t cells; /* in which it sees a point */
    double score;
    float worth[CELLS];
} Candidate;

typedef struct {
    const Ranking *ranking;
    int view;
    const Pinhole *camera;
    Vec3 centre;
    double depths[MAX_SAMPLES];
    int depth_count;
    double log_depths[CELLS]; /* their sum */
    int points[CELLS];
    Vec3 probes[CELLS];
    Candidate *candidates;
    int candidate_count;
} Survey;

static double angle_at(Vec3 point, Vec3 a, Vec3 b)
{
    Vec3 u = vec_subtract(a, point), v = vec_subtract(b, point);
    return atan2(vec_length(vec_cross(u, v)), vec_dot(u, v));
}

static double angle_worth(double angle)
{
    const double least = RADIANS(0.02);
    double rise = MIN(1, angle / RADIANS(8)), fall = MAX(0, angle - RADIANS(15)) / RADIANS(30);
    return angle > least ? rise * sqrt(rise) * exp(-fall * fall) : 0;
}

static double scale_worth(double ratio)
{
    double coarse = MIN(1, 1.3 * ratio);
    return coarse * coarse * MIN(1, 2 / ratio);
}

static Candidate *candidate_for(Survey *s, RankScratch slots, int view)
{
    if (!slots[view]) {
        s->candidates = grow(s->candidates, s->candidate_count, sizeof *s->candidates);
        s->candidates[s->candidate_count] = (Candidate){.view = view};
        slots[view] = ++s->candidate_count;
    }
    return &s->candidates[slots[view] - 1];
}

static void credit_observers(Survey *s, RankScratch slots, const SparsePoint *point, int cell,
                             bool open)
{
    const Ranking *r = s->ranking;
    for (int i = 0; i < point->count; i++) {
        int other = point->observers[i];
        if (other == s->view || !(slots[other] || (open && view_present(&r->scene->views[other]))))
            continue;
        Candidate *c = candidate_for(s, slots, other);
        if (!(c->cells >> cell & 1))
            c->score += angle_worth(angle_at(point->position, s->centre, r->centres[other]));
        c->cells |= 1ULL << cell;
    }
}

/* `open` lets any view that shares a point become a candidate. */
static void survey_points(Survey *s, const SparsePoints *points, RankScratch slots, bool open)
{
    for (int i = 0; i < points->count; i += 1 + points->count / MAX_SAMPLES) {
        const SparsePoint *point = &points->items[i];
        Vec3 at = pinhole_project(s->camera, pose_apply(&s->camera->pose, point->position));
        if (!pinhole_sees(s->camera, at))
            continue;
        int cell =
            (int)(at.y / s->camera->height * GRID) * GRID + (int)(at.x / s->camera->width * GRID);
        s->depths[s->depth_count++] = at.z;
        s->log_depths[cell] += log(at.z);
        s->points[cell]++;
        credit_observers(s, slots, point, cell, open);
    }
}

static int compare_depths(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* Plain surfaces, which have no sparse points, often lie nearer or farther than all of them. */
static void find_range(Survey *s, View *own)
{
    int strays = s->depth_count / 100;
    qsort(s->depths, s->depth_count, sizeof *s->depths, compare_depths);
    own->near = 0.7 * s->depths[strays];
    own->far = 1.4 * s->depths[s->depth_count - 1 - strays];
}

/* A cell without points borrows the depth of the nearest that has some. */
static double cell_depth(const Survey *s, int cell, const View *own)
{
    int best = cell, least = s->points[cell] ? 0 : 2 * CELLS;
    for (int other = 0; least && other < CELLS; other++) {
        int dx = other % GRID - cell % GRID, dy = other / GRID - cell / GRID;
        if (s->points[other] && dx * dx + dy * dy < least)
            least = dx * dx + dy * dy, best = other;
    }
    double depth =
        s->points[best] ? exp(s->log_depths[best] / s->points[best]) : sqrt(own->near * own->far);
    return CLAMP(depth, own->near, own->far);
}

static void place_probes(Survey *s, const View *own)
{
    Pose to_world = pose_inverse(&s->camera->pose);
    for (int cell = 0; cell < CELLS; cell++) {
        int column = cell % GRID, row = cell / GRID;
        double x = (column + 0.5) / GRID * s->camera->width,
               y = (row + 0.5) / GRID * s->camera->height;
        s->probes[cell] =
            pose_apply(&to_world, pinhole_lift(s->camera, x, y, cell_depth(s, cell, own)));
    }
}

static void weigh_candidate(const Survey *s, Candidate *c)
{
    const Pinhole *camera = &s->ranking->scene->views[c->view].camera;
    Vec3 centre = s->ranking->centres[c->view];
    int expected = 1, confirmed = 0;
    for (int cell = 0; cell < CELLS; cell++) {
        Vec3 probe = s->probes[cell];
        bool seen = c->cells >> cell & 1;
        if (!seen &&
            !pinhole_sees(camera, pinhole_project(camera, pose_apply(&camera->pose, probe))))
            continue;
        double ratio = camera->fx / vec_length(vec_subtract(probe, centre)) /
                       (s->camera->fx / vec_length(vec_subtract(probe, s->centre)));
        c->worth[cell] =
            (float)(angle_worth(angle_at(probe, s->centre, centre)) * scale_worth(ratio));
        expected += s->points[cell] > 0;
        confirmed += seen;
    }
    for (int cell = 0; cell < CELLS; cell++)
        if (!(c->cells >> cell & 1))
            c->worth[cell] *= 0.15F + 0.6F * (float)confirmed / (float)expected;
}

static int compare_scores(const void *a, const void *b)
{
    const Candidate *first = a, *second = b;
    if (first->score != second->score)
        return first->score < second->score ? 1 : -1;
    return first->view - second->view;
}

static double gain_of(const Survey *s, const Candidate *c, const float *covered, const View *own)
{
    const Vec3 *centres = s->ranking->centres, centre = centres[c->view];
    double gain = 0, apart = 1, baseline = vec_length(vec_subtract(centre, s->centre));
    for (int cell = 0; cell < CELLS; cell++)
        gain += c->worth[cell] / ((1 + covered[cell]) * (1 + covered[cell]));
    for (int i = 0; i < own->source_count; i++) {
        if (own->sources[i] == c->view)
            return 0;
        double distance = vec_length(vec_subtract(centre, centres[own->sources[i]]));
        apart = MIN(apart, 0.2 + 2.5 * distance / baseline);
    }
    return gain * apart;
}

/* Leaves out those that add under a small share of what the first does, unless they were listed. */
static void take_sources(const Survey *s, bool listed, View *own)
{
    float covered[CELLS] = {0};
    double least = 0;
    for (own->source_count = 0; own->source_count < s->ranking->wanted;) {
        const Candidate *best = NULL;
        double most = least;
        for (int i = 0; i < s->candidate_count; i++) {
            double gain = gain_of(s, &s->candidates[i], covered, own);
            if (gain > most)
                most = gain, best = &s->candidates[i];
        }
        if (!best)
            return;
        if (own->source_count == 0 && !listed)
            least = 0.002 * most;
        own->sources[own->source_count++] = best->view;
        for (int cell = 0; cell < CELLS; cell++)
            covered[cell] += best->worth[cell];
    }
}

static void add_nearest(Survey *s, RankScratch slots)
{
    int nearest[SHORTLIST];
    int count = nearest_views(s->ranking->scene, s->ranking->centres, s->view, SHORTLIST, nearest);
    for (int i = 0; i < count && s->candidate_count < SHORTLIST; i++)
        candidate_for(s, slots, nearest[i]);
}

void rank_sources(const Ranking *ranking, int view, const SparsePoints *points, RankScratch scratch)
{
    View *own = &ranking->scene->views[view];
    Survey s = {.ranking = ranking,
                .view = view,
                .camera = &ranking->scene->views[view].camera,
                .centre = ranking->centres[view]};
    bool listed = own->source_count > 0;
    for (int i = 0; i < own->source_count; i++)
        if (own->sources[i] != view && view_present(&ranking->scene->views[own->sources[i]]))
            candidate_for(&s, scratch, own->sources[i]);
    survey_points(&s, points, scratch, !listed);
    if (!listed && s.candidate_count < 2 * ranking->wanted)
        add_nearest(&s, scratch);
    for (int i = 0; i < s.candidate_count; i++)
        scratch[s.candidates[i].view] = 0;
    if (own->far == 0 && s.depth_count)
        find_range(&s, own);
    own->source_count = 0;
    if (own->far > 0 && s.candidate_count) {
        qsort(s.candidates, s.candidate_count, sizeof *s.candidates, compare_scores);
        s.candidate_count = MIN(s.candidate_count, SHORTLIST);
        place_probes(&s, own);
        for (int i = 0; i < s.candidate_count; i++)
            weigh_candidate(&s, &s.candidates[i]);
        take_sources(&s, listed, own);
    }
    free(s.candidates);
}

int nearest_views(const Scene *scene, const Vec3 *centres, int view, int capacity, int *nearest)
{
    Vec3 axis = scene->views[view].camera.pose.rotation.row[2];
    double *distances = allocate(capacity + 1, sizeof *distances);
    int count = 0;
    /* Going outwards by index meets the near ones early, for photographs come in sequences. */
    for (int step = 1; step < 2 * scene->count; step++) {
        int other = view + (step % 2 ? -(step + 1) / 2 : step / 2);
        if (other < 0 || other >= scene->count || !view_present(&scene->views[other]) ||
            vec_dot(axis, scene->views[other].camera.pose.rotation.row[2]) < -0.01)
            continue;
        Vec3 offset = vec_subtract(centres[other], centres[view]);
        double distance = vec_dot(offset, offset);
        if (count == capacity && distance >= distances[count - 1])
            continue;
        int at = count < capacity ? count++ : count - 1;
        for (; at > 0 && distances[at - 1] > distance; at--)
            distances[at] = distances[at - 1], nearest[at] = nearest[at - 1];
        distances[at] = distance, nearest[at] = other;
    }
    free(distances);
    return count;
}
