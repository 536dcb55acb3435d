/* Truth is sparse, and the normalised cut needs a region for every node. So each key frame's
 * regions follow the flow, from atom to atom, halfway to the next key frame on either side. */
#include "vseg/learn/examples.h"

#include "base/linear.h"
#include "base/memory.h"
#include "vseg/clip_reader.h"
#include "vseg/enlarge.h"
#include "vseg/ensemble/cut.h"
#include "vseg/window.h"

#include <string.h>

/* Key frames further apart than this stand alone, each with the frames that follow it. */
enum { LONGEST_EXAMPLE = 2 * WINDOW_FRAMES, LONE_EXAMPLE = 6 };

const char *const span_names[] = {"window", "pair", NULL};

static bool add_key_frame(LabelledClip *clip, const Clip *facts, const ClipTruth *truth,
                          const Frame *frame)
{
    clip->keys = grow(clip->keys, clip->key_count, sizeof *clip->keys);
    KeyFrame *key = &clip->keys[clip->key_count++];
    *key = (KeyFrame){.frame = frame->index};
    Raster view;
    if (!clip_truth_read(truth, frame->index, facts->width, facts->height, key->annotations) ||
        !frame_picture(frame, facts, &view))
        return false;
    key->atoms = labels_enlarge(&frame->atoms.map, facts, &view);
    raster_free(&view);
    return true;
}

static bool read_frames(LabelledClip *clip, ClipReader *reader, const ClipTruth *truth)
{
    Frame *frame;
    bool found, ok = clip_reader_begin(reader, &found);
    while (ok && (ok = clip_reader_next(reader, &frame)) && frame) {
        frame_connect(frame, clip->frame_count ? clip->frames[clip->frame_count - 1] : NULL);
        frame->segments = allocate(frame->atoms.count, sizeof *frame->segments);
        clip->frames = (Frame **)grow((void *)clip->frames, clip->frame_count, sizeof(Frame *));
        clip->frames[clip->frame_count++] = frame;
        if (clip_truth_next_frame(truth, frame->index) == frame->index)
            ok = add_key_frame(clip, &reader->clip, truth, frame);
        record_free(&frame->record);
        record_free(&frame->picture);
    }
    return ok && clip_truth_fits(truth, clip->frame_count) && clip_reader_finish(reader);
}

/* Gives each thing the label with which it has its heaviest link. Uses up the votes. */
static void elect(Links *votes, int *labels, int count)
{
    float *most = allocate(count, sizeof *most);
    for (int i = 0; i < votes->count; i++) {
        Link vote = votes->items[i];
        labels[vote.a] = vote.weight > most[vote.a] ? vote.b : labels[vote.a];
        most[vote.a] = MAX(most[vote.a], vote.weight);
    }
    free(most);
    links_free(votes);
}

static void add_vote(Links *votes, int thing, int label, float weight)
{
    if (label < 0)
        return;
    int index = links_index(votes, thing, label);
    votes->items[index].weight += weight;
}

static void label_key_atoms(const KeyFrame *key, int annotator, int *regions, int count)
{
    const Raster *truth = &key->annotations[annotator].labels;
    Links votes = {0};
    for (size_t i = 0; i < raster_pixels(truth); i++)
        add_vote(&votes, key->atoms.u16[i], truth->u16[i] == VOID_LABEL ? -1 : truth->u16[i], 1);
    elect(&votes, regions, count);
}

static void follow_flow(Frame *const pair[2], int *earlier_regions, bool forwards)
{
    const Atoms *later = &pair[1]->atoms;
    int earlier_count = pair[0]->atoms.count;
    int *later_regions = earlier_regions + earlier_count;
    Links votes = {0};
    for (int i = 0; i < later->past.count; i++) {
        Link link = later->past.items[i];
        add_vote(&votes, forwards ? link.a : link.b,
                 forwards ? earlier_regions[link.b] : later_regions[link.a], link.weight);
    }
    elect(&votes, forwards ? later_regions : earlier_regions,
          forwards ? later->count : earlier_count);
}

/* Its place among the example's frames. */
static int key_time(const Example *example, int key)
{
    return example->keys[key].frame - example->keys->frame;
}

/* By the first annotator of the first key frame. */
static int *atom_regions(const Example *example, Frame *const *frames)
{
    const Volume *volume = &example->volume;
    int *regions = allocate(volume->count, sizeof *regions), annotator = 0;
    memset(regions, -1, volume->count * sizeof *regions);
    while (!example->keys->annotations[annotator].labels.data)
        annotator++;
    for (int k = 0; k < example->key_count; k++)
        label_key_atoms(&example->keys[k], annotator, regions + volume->first[key_time(example, k)],
                        frames[key_time(example, k)]->atoms.count);
    for (int k = 0; k < example->key_count; k++) {
        bool last = k + 1 == example->key_count;
        int start = key_time(example, k), end = last ? volume->frames : key_time(example, k + 1);
        int turn = last ? end : (start + end + 1) / 2;
        for (int t = start + 1; t < turn; t++)
            follow_flow(frames + t - 1, regions + volume->first[t - 1], true);
        for (int t = end; t > turn; t--)
            follow_flow(frames + t - 1, regions + volume->first[t - 1], false);
    }
    return regions;
}

static void set_node_regions(Example *example, Frame *const *frames)
{
    const Volume *volume = &example->volume;
    const Graph *graph = &example->graph;
    int *of_atoms = atom_regions(example, frames);
    int *regions = example->regions = allocate(graph->nodes, sizeof *regions);
    Links votes = {0};
    memset(regions, -1, graph->nodes * sizeof *regions);
    for (int i = 0; i < volume->count; i++)
        add_vote(&votes, graph->group_of[i], of_atoms[i], volume->shapes[i].area);
    elect(&votes, regions, graph->nodes);
    for (const Edge *edge = graph->edges; edge < graph->edges + graph->alpha_count; edge++)
        add_vote(&votes, edge->b, regions[edge->a], edge->size);
    elect(&votes, regions, graph->nodes);
    example->region_count = labels_compact(regions, graph->nodes);
    free(of_atoms);
}

static void add_example(LabelledClip *clip, const KeyFrame *keys, int key_count, int frame_count)
{
    Frame *const *frames = clip->frames + keys->frame;
    Volume volume = volume_of_frames(frames, frame_count);
    Example *example = &clip->examples[clip->example_count++];
    *example = (Example){keys, key_count, volume,
                         .graph = graph_new(&volume, frames, clip->clip.member_count)};
    features_of(&volume, example->features);
    set_node_regions(example, frames);
}

/* The number of frames from this one on that lie in its shot, up to a limit. */
static int shot_length(const LabelledClip *clip, int first, int limit)
{
    int length = 1;
    while (length < limit && first + length < clip->frame_count &&
           !clip->frames[first + length]->cut)
        length++;
    return length;
}

/* The number of key frames from this one on that make an example. */
static int keys_together(const LabelledClip *clip, int first, ExampleSpan span)
{
    const KeyFrame *keys = clip->keys + first;
    int count = 1, length = shot_length(clip, keys->frame, LONGEST_EXAMPLE);
    while (first + count < clip->key_count && keys[count].frame - keys->frame < length &&
           (count == 1 || (span == SPAN_WINDOW && keys[count].frame - keys->frame < WINDOW_FRAMES)))
        count++;
    return count;
}

static void cut_examples(LabelledClip *clip, ExampleSpan span)
{
    clip->examples = allocate(clip->key_count, sizeof *clip->examples);
    for (int k = 0, used_until = 0; k < clip->key_count; k = MAX(k + 1, used_until - 1)) {
        const KeyFrame *key = &clip->keys[k];
        int count = keys_together(clip, k, span);
        if (count > 1)
            add_example(clip, key, count, key[count - 1].frame - key->frame + 1);
        else if (k >= used_until)
            add_example(clip, key, 1, shot_length(clip, key->frame, LONE_EXAMPLE));
        used_until = k + count;
    }
}

bool labelled_clip_read(LabelledClip *clip, const char *truth_path, char *stream, ExampleSpan span)
{
    ClipTruth truth;
    ClipReader reader = clip_reader_new(&stream, 1, NULL, false);
    *clip = (LabelledClip){0};
    bool ok = clip_truth_open(&truth, truth_path) && read_frames(clip, &reader, &truth);
    if (ok) {
        clip->name = format_text("%s", truth.name);
        clip->clip = reader.clip;
        reader.clip = (Clip){0};
        cut_examples(clip, span);
    }
    clip_reader_free(&reader);
    clip_truth_close(&truth);
    return ok;
}

void labelled_clip_free(LabelledClip *clip)
{
    for (int i = 0; i < clip->example_count; i++) {
        volume_free(&clip->examples[i].volume);
        graph_free(&clip->examples[i].graph);
        free(clip->examples[i].regions);
    }
    for (int i = 0; i < clip->key_count; i++) {
        raster_free(&clip->keys[i].atoms);
        annotations_free(clip->keys[i].annotations);
    }
    for (int i = 0; i < clip->frame_count; i++)
        frame_release(clip->frames[i]);
    free(clip->examples);
    free(clip->keys);
    free((void *)clip->frames);
    free(clip->name);
    clip_free(&clip->clip);
}

static void tally_key_frame(Tally *tally, const KeyFrame *key, const int *labels)
{
    Raster painted = labels_paint(&key->atoms, labels);
    tally_add(tally, &painted, key->annotations);
    raster_free(&painted);
}

Score example_score(const Example *example, const int *labels)
{
    Tally tally = {0};
    for (int k = 0; k < example->key_count; k++)
        tally_key_frame(&tally, &example->keys[k],
                        labels + example->volume.first[key_time(example, k)]);
    return tally_finish(&tally);
}

typedef struct {
    int members, last_label;
    Weights (*weigh)(const void *context, const double features[FEATURES]);
    const void *context;
} Replay;

static bool replay_window(void *context, const Window *window, const Volume *volume)
{
    Replay *replay = context;
    double features[FEATURES];
    features_of(volume, features);
    Weights weights = replay->weigh(replay->context, features);
    segment_window(window, volume, replay->members, &weights, (CutRule){0}, &replay->last_label);
    return true;
}

Score labelled_clip_score(const LabelledClip *clip,
                          Weights (*weigh)(const void *context, const double features[FEATURES]),
                          const void *context)
{
    Replay replay = {clip->clip.member_count, 0, weigh, context};
    Window window = {replay_window, &replay, .borrows = true};
    for (int t = 0; t < clip->frame_count; t++)
        window_add(&window, clip->frames[t]);
    window_finish(&window, true);
    Tally tally = {0};
    for (const KeyFrame *key = clip->keys; key < clip->keys + clip->key_count; key++)
        tally_key_frame(&tally, key, clip->frames[key->frame]->segments);
    return tally_finish(&tally);
}
