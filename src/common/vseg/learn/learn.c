#include "vseg/learn/learn.h"

#include "base/jobs.h"
#include "base/memory.h"
#include "vseg/eval/table.h"
#include "vseg/learn/model.h"

#include <string.h>

typedef enum { METHOD_EQUAL, METHOD_FIXED, METHOD_LEARNED, METHOD_ORACLE, METHODS } Method;
static const char *const method_names[METHODS] = {"equal", "fixed", "learned", "oracle"};

typedef struct {
    const TextList *paths;
    const LearnOptions *options;
    LabelledClip *clips;
    int count;
    int *source_of, sources; /* each clip's, numbered in the order given */
    Regressor *regressors;   /* by fold */
    Score (*scores)[METHODS];
    Progress progress;
} Learner;

static bool read_clip(void *context, int job)
{
    const Learner *learner = context;
    char **pair = learner->paths->items + 2 * (size_t)job;
    return labelled_clip_read(&learner->clips[job], pair[0], pair[1], learner->options->span);
}

static bool check_members(const Learner *learner)
{
    const Clip *first = &learner->clips->clip;
    for (int c = 1; c < learner->count; c++) {
        const Clip *clip = &learner->clips[c].clip;
        bool same = clip->member_count == first->member_count;
        for (int k = 0; same && k < clip->member_count; k++)
            same = strcmp(clip->members[k], first->members[k]) == 0;
        if (!same)
            return fail("the pools in %s and %s have different members", learner->paths->items[1],
                        learner->paths->items[2 * c + 1]);
    }
    return true;
}

/* A pipe has no name of its own, so only its content can tell. */
static bool share_source(const Clip *a, const Clip *b)
{
    bool piped = strcmp(a->source, "-") == 0 || strncmp(a->source, "/dev/", strlen("/dev/")) == 0;
    return a->id == b->id || (!piped && strcmp(a->source, b->source) == 0);
}

static bool number_sources(Learner *learner)
{
    for (int c = 0; c < learner->count; c++) {
        int twin = 0;
        while (!share_source(&learner->clips[twin].clip, &learner->clips[c].clip))
            twin++;
        learner->source_of[c] = twin < c ? learner->source_of[twin] : learner->sources++;
    }
    int folds = learner->options->folds, needed = folds ? folds : FEWEST_SOURCES;
    while (folds && needed - (needed + folds - 1) / folds < FEWEST_SOURCES)
        needed++;
    return learner->sources >= needed ||
           fail("too few clips: %s needs clips from %d sources, and these come from %d",
                folds ? "that number of folds" : "training", needed, learner->sources);
}

static int fold_of(const Learner *learner, int clip)
{
    return learner->source_of[clip] % learner->options->folds;
}

/* Leaves that fold out; -1 leaves none out. */
static Regressor train_without(Learner *learner, int fold)
{
    const LabelledClip **chosen = (const LabelledClip **)allocate(learner->count, sizeof *chosen);
    int count = 0;
    for (int c = 0; c < learner->count; c++)
        if (fold < 0 || fold_of(learner, c) != fold)
            chosen[count++] = &learner->clips[c];
    Regressor regressor =
        train_regressor(chosen, count, &learner->options->training, &learner->progress);
    free((void *)chosen);
    return regressor;
}

static bool test_clip(void *context, int job)
{
    const Learner *learner = context;
    const LabelledClip *clip = &learner->clips[job];
    const Regressor *regressor = &learner->regressors[fold_of(learner, job)];
    Score *scores = learner->scores[job];
    scores[METHOD_EQUAL] = score_with_parameters(clip, (Parameters){0});
    scores[METHOD_FIXED] = score_with_parameters(clip, regressor->fixed);
    scores[METHOD_LEARNED] = score_with_regressor(clip, regressor);
    if (learner->options->oracle)
        scores[METHOD_ORACLE] = score_of_oracle(clip, regressor, &learner->options->training);
    return true;
}

static void cross_validate(Learner *learner)
{
    const LearnOptions *options = learner->options;
    learner->regressors = allocate(options->folds, sizeof *learner->regressors);
    learner->scores = allocate(learner->count, sizeof *learner->scores);
    for (int fold = 0; fold < options->folds; fold++)
        learner->regressors[fold] = train_without(learner, fold);
    jobs_each(learner->count, learner, test_clip);
    Table table = {0};
    for (int c = 0; c < learner->count; c++)
        for (Method method = 0; method < (options->oracle ? METHODS : METHOD_ORACLE); method++)
            table_add(&table, learner->clips[c].name, method_names[method],
                      learner->scores[c][method]);
    table_print(&table, options->json, stdout);
    table_free(&table);
    free(learner->regressors);
    free(learner->scores);
}

static bool write_model(Learner *learner, FILE *file)
{
    const Clip *clip = &learner->clips->clip;
    Model model = {{clip->members, clip->member_count}, train_without(learner, -1)};
    return weights_model_write(&model, learner->options->note, file);
}

bool learn_run(const TextList *paths, const LearnOptions *options)
{
    int count = paths->count / 2;
    Learner learner = {paths, options, allocate(count, sizeof(LabelledClip)), count,
                       .source_of = allocate(count, sizeof(int))};
    Output output = {0};
    bool wants_model = options->output || !options->folds;
    bool ok = (!wants_model || output_open_text(&output, options->output)) &&
              jobs_each(count, &learner, read_clip) && check_members(&learner) &&
              number_sources(&learner);
    learner.progress =
        progress_start("rounds", 2L * options->training.rounds * (options->folds + wants_model));
    if (ok && options->folds)
        cross_validate(&learner);
    ok = output_close(&output, ok && (!wants_model || write_model(&learner, output.file)));
    for (int c = 0; c < count; c++)
        labelled_clip_free(&learner.clips[c]);
    free(learner.clips);
    free(learner.source_of);
    return ok;
}
