/* Depth is the flow from the left eye to the right, less the dominant surface. That surface's two
 * quadratics take up any misalignment of the eyes, and nothing later depends on the sign, so the
 * eyes may be swapped. Motion is the mean of the shifts to the next frame and from the previous,
 * each as far as it is trusted: an atom that is hidden in one neighbour shows in the other. */
#include "vseg/pool/cues.h"

#include "base/linear.h"
#include "base/memory.h"
#include "image/filters.h"

/* A shot starts where the surprise is this high, and this many times what it was before. */
#define CUT_SURPRISE 0.3F
#define CUT_RISE 1.8F

void cues_set_colour(Analysis *analysis, const Plane lab[3])
{
    Atoms *atoms = &analysis->frame->atoms;
    const uint16_t *atom = atoms->map.u16;
    atoms->cues = allocate(atoms->count, sizeof *atoms->cues);
    for (int y = 0; y < lab->height; y++)
        for (int x = 0; x < lab->width; x++, atom++)
            for (int c = 0; c < 3; c++)
                atoms->cues[*atom].colour[c] += plane_row(&lab[c], y)[x];
    for (int i = 0; i < atoms->count; i++)
        for (int c = 0; c < 3; c++)
            atoms->cues[i].colour[c] /= atoms->shapes[i].area;
    analysis->pyramid = flow_pyramid_new(filters()->to_grey(&analysis->rgbx));
    analysis->matcher = matcher_new(atoms, &analysis->rgbx);
}

static const uint8_t *pixel_at(const Raster *rgbx, int x, int y)
{
    return rgbx->u8 + 4 * ((size_t)y * rgbx->width + x);
}

/* Gives one channel of the other picture this one's mean and spread, over matching pixels. */
static void tint_table(const Raster *own, const Raster *other, const Flow *flow, int channel,
                       uint8_t table[256])
{
    const int step = 5;
    double count = 1e-9, sums[2] = {0}, squares[2] = {0}, means[2], variances[2];
    for (int y = 0; y < own->height; y += step) {
        for (int x = 0; x < own->width; x += step) {
            int u = x + (int)lrintf(plane_row(&flow->u, y)[x]);
            int v = y + (int)lrintf(plane_row(&flow->v, y)[x]);
            if (u < 0 || v < 0 || u >= own->width || v >= own->height)
                continue;
            double values[] = {pixel_at(own, x, y)[channel], pixel_at(other, u, v)[channel]};
            for (int i = 0; i < 2; i++) {
                sums[i] += values[i];
                squares[i] += values[i] * values[i];
            }
            count++;
        }
    }
    for (int i = 0; i < 2; i++) {
        means[i] = sums[i] / count;
        variances[i] = squares[i] / count - means[i] * means[i] + 1;
    }
    double gain = sqrt(variances[0] / variances[1]);
    for (int value = 0; value < 256; value++)
        table[value] = (uint8_t)CLAMP(means[0] + gain * (value - means[1]) + 0.5, 0, 255);
}

static void match_tint(const Raster *own, const Raster *other, const Flow *flow)
{
    uint8_t tables[3][256], *end = other->u8 + raster_bytes(other);
    for (int c = 0; c < 3; c++)
        tint_table(own, other, flow, c, tables[c]);
    for (uint8_t *pixel = other->u8; pixel < end; pixel += 4)
        for (int c = 0; c < 3; c++)
            pixel[c] = tables[c][pixel[c]];
}

void cues_set_depth(const Analysis *analysis, const Raster *right_rgbx)
{
    const Atoms *atoms = &analysis->frame->atoms;
    FlowPyramid right = flow_pyramid_new(filters()->to_grey(right_rgbx));
    Flow flow = flow_between(&analysis->pyramid, &right);
    match_tint(&analysis->rgbx, right_rgbx, &flow);
    AtomMatch *matches = match_atoms(&analysis->matcher, &flow, right_rgbx);
    for (int i = 0; i < atoms->count; i++) {
        float rise = matches[i].residual.y; /* a true match keeps its row */
        atoms->cues[i].depth = -matches[i].residual.x;
        atoms->cues[i].depth_trust = matches[i].trust / (1 + rise * rise);
    }
    free(matches);
    flow_free(&flow);
    flow_pyramid_free(&right);
}

void cues_match_forward(Analysis *earlier, Analysis *later)
{
    later->arriving = flow_between(&earlier->pyramid, &later->pyramid);
    earlier->to_next = match_atoms(&earlier->matcher, &later->arriving, &later->rgbx);
}

void cues_match_backward(const Analysis *earlier, Analysis *later)
{
    const Atoms *atoms = &later->frame->atoms;
    later->returning = flow_between(&later->pyramid, &earlier->pyramid);
    later->to_previous = match_atoms(&later->matcher, &later->returning, &earlier->rgbx);
    for (int i = 0; i < atoms->count; i++)
        later->surprise += later->to_previous[i].mismatch * atoms->shapes[i].area;
    later->surprise /= MISMATCH_LIMIT * (float)raster_pixels(&atoms->map);
}

bool cues_follow(Analysis *earlier, Analysis *later)
{
    const Atoms *atoms = &later->frame->atoms;
    float before = earlier->frame->cut ? CUT_SURPRISE : earlier->surprise;
    if (later->surprise > MAX(CUT_SURPRISE, CUT_RISE * before)) {
        free(earlier->to_next);
        free(later->to_previous);
        earlier->to_next = later->to_previous = NULL;
        return true;
    }
    for (int i = 0; i < atoms->count; i++) {
        const AtomMatch *match = &later->to_previous[i];
        atoms->cues[i].back[0] = match->dominant.x + match->residual.x;
        atoms->cues[i].back[1] = match->dominant.y + match->residual.y;
    }
    return false;
}

void cues_set_motion(const Analysis *analysis)
{
    const Atoms *atoms = &analysis->frame->atoms;
    const AtomMatch none = {.mismatch = INFINITY};
    for (int i = 0; i < atoms->count && (analysis->to_next || analysis->to_previous); i++) {
        const AtomMatch *next = analysis->to_next ? &analysis->to_next[i] : &none;
        const AtomMatch *previous = analysis->to_previous ? &analysis->to_previous[i] : &none;
        float share = 1 / (1 + powf((next->mismatch + 1) / (previous->mismatch + 1), 4));
        Cues *cues = &atoms->cues[i];
        cues->motion[0] = share * next->residual.x - (1 - share) * previous->residual.x;
        cues->motion[1] = share * next->residual.y - (1 - share) * previous->residual.y;
        cues->motion_trust = MAX(next->trust, previous->trust);
    }
}

void analysis_free(Analysis *analysis)
{
    raster_free(&analysis->rgbx);
    flow_pyramid_free(&analysis->pyramid);
    matcher_free(&analysis->matcher);
    flow_free(&analysis->arriving);
    flow_free(&analysis->returning);
    free(analysis->to_previous);
    free(analysis->to_next);
    *analysis = (Analysis){0};
}
