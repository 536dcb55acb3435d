#include "vseg/eval/eval.h"

#include "base/input.h"
#include "base/jobs.h"
#include "base/memory.h"
#include "vseg/clip_reader.h"
#include "vseg/enlarge.h"
#include "vseg/eval/table.h"
#include "vseg/eval/truth.h"

#include <omp.h>

/* Tally 0 is for the result itself, and the others for the members. */
typedef struct {
    ClipTruth truth;
    ClipReader reader;
    bool has_result;
    Tally tallies[1 + MAX_MEMBERS];
} Judging;

typedef struct {
    const TextList *paths;
    const EvalOptions *options;
    Judging *judgings; /* by worker */
    Table table;
} Evaluation;

static bool judge_file(Judging *judging, const LabelFolder *result, const char *folder, int frame)
{
    const char *path = label_folder_find(result, frame);
    Annotation annotations[MAX_ANNOTATORS] = {0};
    Raster labels = {0};
    bool ok = (path || fail("%s has no labels for frame %d", folder, frame)) &&
              labels_read(path, 0, 0, &labels) &&
              clip_truth_read(&judging->truth, frame, labels.width, labels.height, annotations);
    if (ok)
        tally_add(judging->tallies, &labels, annotations);
    annotations_free(annotations);
    raster_free(&labels);
    return ok;
}

static bool judge_folder(Judging *judging, const char *folder)
{
    LabelFolder result;
    bool ok = judging->has_result = label_folder_open(&result, folder);
    for (int frame = -1; ok && (frame = clip_truth_next_frame(&judging->truth, frame + 1)) >= 0;)
        ok = judge_file(judging, &result, folder, frame);
    label_folder_close(&result);
    return ok;
}

static bool judge_frame(Judging *judging, const Frame *frame, bool members)
{
    const Clip *clip = &judging->reader.clip;
    Annotation annotations[MAX_ANNOTATORS] = {0};
    Raster view = {0}, labels = {0};
    judging->has_result = !members || record_find(&frame->record, "labels");
    bool ok =
        clip_truth_read(&judging->truth, frame->index, clip->width, clip->height, annotations) &&
        frame_picture(frame, clip, &view) &&
        (!judging->has_result || frame_labels(frame, clip, &labels));
    for (int i = !judging->has_result; ok && i <= (members ? clip->member_count : 0); i++) {
        if (i > 0)
            labels = member_labels(frame, i - 1);
        Raster large = labels_enlarge(&labels, clip, &view);
        tally_add(&judging->tallies[i], &large, annotations);
        raster_free(&large);
        raster_free(&labels);
    }
    annotations_free(annotations);
    raster_free(&view);
    return ok;
}

static bool judge_stream(Judging *judging, bool members)
{
    ClipReader *reader = &judging->reader;
    Frame *frame;
    bool found, ok = clip_reader_begin(reader, &found);
    while (ok && (ok = clip_reader_next(reader, &frame)) && frame) {
        if (clip_truth_next_frame(&judging->truth, frame->index) == frame->index)
            ok = judge_frame(judging, frame, members);
        frame_release(frame);
    }
    return ok && clip_truth_fits(&judging->truth, reader->order.frames) &&
           clip_reader_finish(reader);
}

static void judging_free(Judging *judging)
{
    for (int i = 0; i < COUNT_OF(judging->tallies); i++)
        tally_finish(&judging->tallies[i]);
    clip_truth_close(&judging->truth);
    clip_reader_free(&judging->reader);
    *judging = (Judging){0};
}

static bool judge_clip(void *context, int job, int worker)
{
    const Evaluation *evaluation = context;
    Judging *judging = &evaluation->judgings[worker];
    char **pair = evaluation->paths->items + 2 * (size_t)job;
    if (!clip_truth_open(&judging->truth, pair[0]))
        return false;
    if (is_folder(pair[1]))
        return evaluation->options->members
                   ? fail("%s is a folder, and only a stream has members", pair[1])
                   : judge_folder(judging, pair[1]);
    judging->reader = clip_reader_new(pair + 1, 1, NULL, false);
    return judge_stream(judging, evaluation->options->members);
}

static bool list_clip(void *context, int job, int worker)
{
    (void)job;
    Evaluation *evaluation = context;
    Judging *judging = &evaluation->judgings[worker];
    const Clip *clip = &judging->reader.clip;
    int members = evaluation->options->members ? clip->member_count : 0;
    for (int i = !judging->has_result; i <= members; i++)
        table_add(&evaluation->table, judging->truth.name, i ? clip->members[i - 1] : "result",
                  tally_finish(&judging->tallies[i]));
    judging_free(judging);
    return true;
}

bool eval_run(const TextList *paths, const EvalOptions *options, FILE *file)
{
    int workers = omp_get_max_threads();
    Evaluation evaluation = {paths, options, allocate(workers, sizeof(Judging)), {0}};
    bool ok = jobs_run(&(Jobs){paths->count / 2, workers, 1, &evaluation, judge_clip, list_clip});
    if (ok)
        table_print(&evaluation.table, options->json, file);
    for (int i = 0; i < workers; i++)
        judging_free(&evaluation.judgings[i]);
    free(evaluation.judgings);
    table_free(&evaluation.table);
    return ok;
}
