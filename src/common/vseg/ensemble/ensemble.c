#include "vseg/ensemble/ensemble.h"

#include "base/linear.h"
#include "base/memory.h"
#include "vseg/clip_reader.h"
#include "vseg/ensemble/cut.h"
#include "vseg/ensemble/overrides.h"
#include "vseg/learn/model.h"
#include "vseg/window.h"

#include <string.h>

#define ADDED_ALPHA 3

typedef struct {
    const EnsembleOptions *options;
    Model model;
    ClipReader reader;
    Output *output;
    int last_label;
} Ensemble;

/* The model that is built in also serves a pool with added members. */
static bool check_members(const Ensemble *ensemble)
{
    const Clip *clip = &ensemble->reader.clip;
    const TextList *known = &ensemble->model.members;
    const char *model = ensemble->options->model ? ensemble->options->model : "the built-in model";
    for (int k = 0; k < MAX(known->count, ensemble->options->model ? clip->member_count : 0); k++) {
        const char *wanted = k < known->count ? known->items[k] : "absent";
        const char *found = k < clip->member_count ? clip->members[k] : "absent";
        if (k >= known->count || k >= clip->member_count || strcmp(wanted, found) != 0)
            return fail("%s does not match the pool in %s: member %d is %s in the model and %s in "
                        "the pool",
                        model, ensemble->reader.origin, k + 1, wanted, found);
    }
    return true;
}

static bool override_weights(const EnsembleOptions *options, const Clip *clip, Weights *weights)
{
    const char *const *members = (const char *const *)clip->members;
    if (options->alpha && !parse_weights(options->alpha, members, weights->alpha))
        return fail_in("--alpha");
    if (options->beta && !parse_weights(options->beta, cue_names, weights->beta))
        return fail_in("--beta");
    if (options->threshold > 0)
        weights->threshold = options->threshold;
    for (int k = 0; k < clip->member_count; k++)
        if (weights->alpha[k] > 0)
            return true;
    return fail("--alpha gives every member the weight 0");
}

/* An added member that the model does not know outweighs all the others. */
static bool choose_weights(const Ensemble *ensemble, const Volume *volume, Weights *weights)
{
    const Regressor *regressor = &ensemble->model.regressor;
    double features[FEATURES];
    features_of(volume, features);
    Parameters parameters =
        ensemble->options->fixed ? regressor->fixed : regressor_predict(regressor, features);
    *weights = weights_from(&parameters, regressor->members);
    for (int k = regressor->members; k < ensemble->reader.clip.member_count; k++) {
        weights->alpha[k] = ADDED_ALPHA;
        weights->sure[k] = true;
    }
    return override_weights(ensemble->options, &ensemble->reader.clip, weights);
}

static bool write_frame(const Ensemble *ensemble, Frame *frame, const Weights *weights)
{
    Record record = frame->record;
    Raster labels = labels_paint(&frame->atoms.map, frame->segments);
    frame->record = (Record){0};
    record_set_raster(&record, "labels", &labels, TIFF_PLAIN);
    record_set_reals(&record, "alpha", ensemble->reader.clip.member_count, weights->alpha);
    record_set_reals(&record, "beta", CUE_COUNT, weights->beta);
    record_set_real(&record, "threshold", weights->threshold);
    raster_free(&labels);
    return record_send(record, ensemble->output);
}

static bool process_window(void *context, const Window *window, const Volume *volume)
{
    Ensemble *ensemble = context;
    Weights weights;
    if (!choose_weights(ensemble, volume, &weights))
        return false;
    const EnsembleOptions *options = ensemble->options;
    const Clip *clip = &ensemble->reader.clip;
    Preset preset = options->preset == PRESET_INHERIT ? clip->preset : options->preset;
    CutRule rule = {options->segments, preset == PRESET_PAPER, options->seed};
    segment_window(window, volume, clip->member_count, &weights, rule, &ensemble->last_label);
    for (int t = window->done; t < window->count; t++)
        if (!write_frame(ensemble, window->frames[t], &weights))
            return false;
    return true;
}

static bool segment_clip(Ensemble *ensemble)
{
    Window window = {.process = process_window, .context = ensemble};
    Frame *frame;
    bool ok = check_members(ensemble);
    ensemble->last_label = 0;
    while (ok && (ok = clip_reader_next(&ensemble->reader, &frame)) && frame) {
        frame_connect(frame, window.count ? window.frames[window.count - 1] : NULL);
        frame->segments = allocate(frame->atoms.count, sizeof *frame->segments);
        ok = window_add(&window, frame);
    }
    const Record *end = &ensemble->reader.end;
    return window_finish(&window, ok) && (!end->count || record_write(end, ensemble->output));
}

bool ensemble_run(const TextList *paths, const EnsembleOptions *options, Output *output)
{
    Ensemble ensemble = {
        options, .reader = clip_reader_new(paths->items, paths->count, output, options->partial),
        .output = output};
    bool found, ok = weights_model_read(options->model, &ensemble.model);
    while (ok && (ok = clip_reader_begin(&ensemble.reader, &found)) && found)
        ok = segment_clip(&ensemble);
    clip_reader_free(&ensemble.reader);
    weights_model_free(&ensemble.model);
    return ok;
}
