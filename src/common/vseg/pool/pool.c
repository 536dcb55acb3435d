/* Frames go through in batches. Within a batch, three steps each run side by side: what one frame
 * shows, what two frames show, and what needs both neighbours. The batch's last frame waits for
 * its next neighbour. Tracking must go in order, so it is one job within the last step.
 * Finished frames fill a window, on which the members in time run. */
#include "vseg/pool/pool.h"

#include "base/jobs.h"
#include "base/linear.h"
#include "base/memory.h"
#include "base/progress.h"
#include "image/filters.h"
#include "vseg/pool/cues.h"
#include "vseg/pool/members.h"
#include "vseg/pool/outside.h"
#include "vseg/window.h"

#include <limits.h>
#include <omp.h>
#include <string.h>

enum { MAX_BATCH = 16, MAX_ADDED = MAX_MEMBERS - OWN_MEMBERS };
#define COLOUR_SIGMA 6.0F

static const char *const member_names[] = {"contours",     "colour", "depth",   "motion", "tubes",
                                           "trajectories", "layers", "figures", "subject"};

static const int preset_kilopixels[] = {
    [PRESET_FAST] = 58, [PRESET_DEFAULT] = 130, [PRESET_BEST] = 231, [PRESET_PAPER] = 130};

typedef struct {
    Clip clip;
    Source *source;
    LabelFolder added[MAX_ADDED];
    Output *output;
    Progress progress;
    int frames, count;                /* read so far, and in this batch */
    Exposure exposures[MAX_BATCH];    /* of this batch */
    Record pictures[MAX_BATCH];       /* the same */
    Analysis analyses[MAX_BATCH + 1]; /* the first is left from the batch before */
    Window window;
    const Volume *volume;
    int last_labels[OWN_MEMBERS];
} Pool;

/* Takes over labels that count from 0. */
static void set_member(const Frame *frame, Member member, int *labels)
{
    for (int i = 0; i < frame->atoms.count; i++)
        frame_member(frame, member)[i] = labels[i] + 1;
    free(labels);
}

static bool find_atoms(const Pool *pool, Frame *frame, const Plane lab[3])
{
    Raster maps[MAX_ADDED] = {0};
    int added = pool->clip.member_count - OWN_MEMBERS;
    bool ok = true;
    frame->atoms = watershed(lab);
    for (int i = 0; ok && i < added; i++)
        if ((ok = outside_read(&pool->added[i], &pool->clip, frame->index, &maps[i])))
            outside_split_atoms(&maps[i], &frame->atoms);
    atoms_measure(&frame->atoms);
    frame->members = raster_zeroed(frame->atoms.count, pool->clip.member_count, 1, SAMPLE_U32);
    for (int i = 0; i < added; i++) {
        outside_label_atoms(&maps[i], &frame->atoms, frame_member(frame, OWN_MEMBERS + i));
        raster_free(&maps[i]);
    }
    return ok;
}

static bool analyse_left_eye(const Pool *pool, Analysis *analysis)
{
    Frame *frame = analysis->frame;
    Plane raw[3], lab[3];
    filters()->to_lab(&analysis->rgbx, raw);
    filters()->bilateral(raw, COLOUR_SIGMA, lab);
    planes_free(raw, 3);
    bool ok = find_atoms(pool, frame, lab);
    cues_set_colour(analysis, lab);
    Gradients gradients = gradients_new(lab);
    planes_free(lab, 3);
    set_member(frame, MEMBER_CONTOURS, segment_contours(&frame->atoms, &gradients));
    gradients_free(&gradients);
    set_member(frame, MEMBER_COLOUR, segment_slic(&frame->atoms, CUE_COLOUR));
    return ok;
}

static bool analyse_frame(void *context, int job)
{
    Pool *pool = context;
    Analysis *analysis = &pool->analyses[job + 1];
    Frame *frame = analysis->frame;
    Raster view = source_view(pool->source, &pool->exposures[job]);
    pool->pictures[job] = picture_record(&pool->clip, frame->index, &view);
    raster_free(&view);
    analysis->rgbx = source_eye(pool->source, &pool->exposures[job], 0);
    bool ok = analyse_left_eye(pool, analysis);
    if (pool->clip.stereo) {
        Raster right = source_eye(pool->source, &pool->exposures[job], 1);
        cues_set_depth(analysis, &right);
        raster_free(&right);
        set_member(frame, MEMBER_DEPTH, segment_slic(&frame->atoms, CUE_DEPTH));
    }
    exposure_free(&pool->exposures[job]);
    return ok;
}

static bool match_pair(void *context, int job)
{
    Analysis *earlier = &((Pool *)context)->analyses[job / 2];
    if (earlier->frame && job % 2)
        cues_match_backward(earlier, earlier + 1);
    else if (earlier->frame)
        cues_match_forward(earlier, earlier + 1);
    return true;
}

static void track_batch(const Pool *pool)
{
    for (const Analysis *now = pool->analyses + 1; now <= pool->analyses + pool->count; now++)
        now->frame->tracks = tracks_advance(now->frame->cut ? NULL : &now[-1].frame->tracks,
                                            &now->arriving, &now->returning, &now->frame->atoms);
}

/* Finishes one frame's motion, and links the next to it. */
static void settle_frame(const Analysis *analysis)
{
    Frame *frame = analysis->frame, *next = analysis[1].frame;
    cues_set_motion(analysis);
    set_member(frame, MEMBER_MOTION, segment_slic(&frame->atoms, CUE_MOTION));
    if (next && !next->cut)
        atoms_link(&next->atoms, &frame->atoms);
}

static bool track_or_settle(void *context, int job)
{
    const Pool *pool = context;
    if (job == 0)
        track_batch(pool);
    else if (pool->analyses[job - 1].frame)
        settle_frame(&pool->analyses[job - 1]);
    return true;
}

static int *segment_in_time(const Pool *pool, Member member)
{
    const TrackPoints *tracks[WINDOW_FRAMES];
    for (int t = 0; t < pool->window.count; t++)
        tracks[t] = &pool->window.frames[t]->tracks;
    if (member == MEMBER_TUBES)
        return segment_tubes(pool->volume);
    if (member == MEMBER_FIGURES)
        return segment_figures(pool->volume);
    if (member == MEMBER_SUBJECT)
        return segment_subject(pool->volume);
    return segment_trajectories(pool->volume, tracks, member == MEMBER_LAYERS);
}

static bool run_member(void *context, int job)
{
    Pool *pool = context;
    Member member = MEMBER_TUBES + job;
    int *labels = segment_in_time(pool, member), *stored[WINDOW_FRAMES];
    for (int t = 0; t < pool->window.count; t++)
        stored[t] = frame_member(pool->window.frames[t], member);
    window_carry(&pool->window, pool->volume, labels, stored, &pool->last_labels[member], INT_MAX);
    free(labels);
    return true;
}

/* A label means one segment throughout the clip, so each frame's own count on from the last. */
static void number_on(const Frame *frame, Member member, int *last)
{
    int *labels = frame_member(frame, member), base = *last % (INT_MAX - MAX_ATOMS);
    for (int i = 0; i < frame->atoms.count && labels[i]; i++) {
        labels[i] += base;
        *last = i ? MAX(*last, labels[i]) : labels[i];
    }
}

static bool process_window(void *context, const Window *window, const Volume *volume)
{
    Pool *pool = context;
    pool->volume = volume;
    int members = pool->clip.preset == PRESET_PAPER ? MEMBER_LAYERS : OWN_MEMBERS;
    bool ok = jobs_each(members - MEMBER_TUBES, pool, run_member);
    for (int t = window->done; ok && t < window->count; t++) {
        for (Member member = 0; member < MEMBER_TUBES; member++)
            number_on(window->frames[t], member, &pool->last_labels[member]);
        ok = record_send(frame_record(&pool->clip, window->frames[t]), pool->output);
    }
    return ok;
}

/* Each picture goes out just ahead of the frame before it, whatever the size of a batch. */
static bool hand_on(Pool *pool, int place)
{
    if (place < pool->count && !record_write(&pool->pictures[place], pool->output))
        return false;
    record_free(&pool->pictures[place]);
    Frame *frame = pool->analyses[place].frame;
    analysis_free(&pool->analyses[place]);
    return !frame || window_add(&pool->window, frame);
}

static bool read_batch(Pool *pool)
{
    int wanted = MIN(2 * omp_get_max_threads(), MAX_BATCH);
    for (pool->count = 0; pool->count < wanted; pool->count++) {
        if (!source_read(pool->source, &pool->exposures[pool->count]))
            return false;
        if (!pool->exposures[pool->count].pictures->data)
            break;
        Frame *frame = pool->analyses[pool->count + 1].frame = allocate(1, sizeof *frame);
        frame->index = pool->frames++;
    }
    return true;
}

/* An empty batch finishes the clip's last frame. */
static bool process_batch(Pool *pool)
{
    Analysis *analyses = pool->analyses;
    int settled = MAX(pool->count, 1);
    bool ok =
        jobs_each(pool->count, pool, analyse_frame) && jobs_each(2 * pool->count, pool, match_pair);
    for (int i = 0; ok && i < pool->count; i++) {
        analyses[i + 1].frame->cut =
            !analyses[i].frame || cues_follow(&analyses[i], &analyses[i + 1]);
        progress_advance(&pool->progress);
    }
    ok = ok && jobs_each(1 + settled, pool, track_or_settle);
    for (int i = 0; ok && i < settled; i++)
        ok = hand_on(pool, i);
    if (ok) {
        analyses[0] = analyses[settled];
        analyses[settled] = (Analysis){0};
    }
    return ok;
}

static size_t name_length(const char *added)
{
    return strspn(added, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_");
}

bool pool_check_added(const TextList *added)
{
    for (int i = 0; i < added->count; i++) {
        size_t length = name_length(added->items[i]);
        if (!length || added->items[i][length] != '=')
            return fail("'%s' is not NAME=DIR, with a name of letters, digits, - and _",
                        added->items[i]);
    }
    return added->count <= MAX_ADDED || fail("at most %d members can be added", MAX_ADDED);
}

static bool name_members(Pool *pool, const TextList *added)
{
    Clip *clip = &pool->clip;
    clip->members = (char **)allocate(MAX_MEMBERS + 1, sizeof *clip->members);
    for (; clip->member_count < OWN_MEMBERS; clip->member_count++)
        clip->members[clip->member_count] = format_text("%s", member_names[clip->member_count]);
    for (int i = 0; i < added->count; i++) {
        size_t length = name_length(added->items[i]);
        char *name = format_text("%.*s", (int)length, added->items[i]);
        clip->members[clip->member_count++] = name;
        if (find_word((const char *const *)clip->members, name) < OWN_MEMBERS + i)
            return fail("the pool already has a member called %s", name);
        if (!label_folder_open(&pool->added[i], added->items[i] + length + 1))
            return false;
    }
    return true;
}

static void pool_free(Pool *pool)
{
    for (int i = 0; i <= MAX_BATCH; i++) {
        frame_release(pool->analyses[i].frame);
        analysis_free(&pool->analyses[i]);
    }
    for (int i = 0; i < MAX_BATCH; i++) {
        exposure_free(&pool->exposures[i]);
        record_free(&pool->pictures[i]);
    }
    for (int i = 0; i < MAX_ADDED; i++)
        label_folder_close(&pool->added[i]);
    source_close(pool->source);
    clip_free(&pool->clip);
}

bool pool_run(const TextList *paths, const PoolOptions *options, Output *output)
{
    Pool pool = {.output = output, .window = {process_window, &pool}};
    pool.clip.source = format_text("%s", options->source ? options->source : paths->items[0]);
    pool.clip.preset = options->preset == PRESET_INHERIT ? PRESET_DEFAULT : options->preset;
    int kilopixels =
        options->kilopixels ? options->kilopixels : preset_kilopixels[pool.clip.preset];
    bool ok = name_members(&pool, &options->added);
    if (ok)
        pool.source = source_open(paths, options->layout, 1000 * kilopixels, &pool.clip);
    pool.clip.stereo &= !options->no_depth;
    pool.progress = progress_start("frames", 0);
    ok = pool.source && record_send(clip_record(&pool.clip), output);
    for (bool more = true; ok && more; more = pool.count > 0)
        ok = read_batch(&pool) && process_batch(&pool);
    ok =
        window_finish(&pool.window, ok) && record_send(end_record(&pool.clip, pool.frames), output);
    if (ok)
        progress_finish(&pool.progress);
    pool_free(&pool);
    return ok;
}
