/* The EM loop. In each round, every example searches for better latent weights, from those that the
 * regressor gives it; the regressor is then fitted to them. The samples' spread shrinks from round
 * to round. The best fixed weights come first, from the same loop with a constant for a regressor
 * and as many samples. Every clip counts alike, however many examples it has. */
#include "vseg/learn/train.h"

#include "base/jobs.h"
#include "base/linear.h"
#include "base/memory.h"

#include <string.h>

enum { ORACLE_SAMPLES = 4 }; /* for each round */
#define FIRST_SPREAD 0.9
#define LAST_SPREAD 0.6
/* The examples pull different ways, so their mean moves slowly: each one's step is lengthened. */
#define STRIDE 4

typedef struct {
    const Training *training;
    SearchRules rules;
    int count, round;
    Search *searches;
    const double **features;
    double *importances;
    Parameters *latent;
    Regressor regressor;
} Loop;

static double spread_in(int round, int rounds)
{
    return FIRST_SPREAD * pow(LAST_SPREAD / FIRST_SPREAD, (double)(round % rounds) / rounds);
}

static bool improve_example(void *context, int job)
{
    const Loop *loop = context;
    Parameters start = regressor_predict(&loop->regressor, loop->features[job]);
    Random random = random_keyed(loop->training->seed, (uint64_t)loop->round << 32 | job);
    Parameters found = search_improve(&loop->searches[job], &loop->rules, start,
                                      spread_in(loop->round, loop->training->rounds), random);
    for (int p = 0; p < MAX_PARAMETERS; p++)
        loop->latent[job].value[p] = start.value[p] + STRIDE * (found.value[p] - start.value[p]);
    return true;
}

static void fit_constant(Loop *loop)
{
    Parameters mean = {0};
    double total = 0;
    for (int n = 0; n < loop->count; n++)
        total += loop->importances[n];
    for (int n = 0; n < loop->count; n++)
        for (int p = 0; p < MAX_PARAMETERS; p++)
            mean.value[p] += loop->importances[n] / total * loop->latent[n].value[p];
    loop->regressor.fixed = loop->regressor.low = loop->regressor.high = mean;
}

static Loop loop_new(const LabelledClip *const *clips, int count, const Training *training)
{
    size_t examples = 0;
    for (int c = 0; c < count; c++)
        examples += clips[c]->example_count;
    Loop loop = {training, .searches = allocate(examples, sizeof(Search)),
                 .features = (const double **)allocate(examples, sizeof(double *)),
                 .importances = allocate(examples, sizeof(double)),
                 .latent = allocate(examples, sizeof(Parameters))};
    for (int c = 0; c < count; c++) {
        for (int i = 0; i < clips[c]->example_count; i++, loop.count++) {
            loop.searches[loop.count].example = &clips[c]->examples[i];
            loop.features[loop.count] = clips[c]->examples[i].features;
            loop.importances[loop.count] = 1.0 / clips[c]->example_count;
        }
    }
    loop.regressor =
        regressor_new(clips[0]->clip.member_count, (Parameters){0}, loop.features, loop.count);
    return loop;
}

static void fit_regressor(Loop *loop)
{
    regressor_fit(&loop->regressor, loop->features, loop->latent, loop->importances, loop->count);
}

/* It starts from equal weights: the best fixed ones may lie on a plateau, where no example finds a
 * slope. The last fit is to the mean of the later rounds' latent weights, which holds less noise.
 */
static void run_phase(Loop *loop, SearchRules rules, void (*fit)(Loop *), Progress *progress)
{
    int rounds = loop->training->rounds, averaged = (rounds + 1) / 2;
    Parameters *means = allocate(loop->count, sizeof *means);
    loop->rules = rules;
    memset(loop->latent, 0, loop->count * sizeof *loop->latent);
    fit(loop);
    for (int left = rounds; left > 0; left--, loop->round++) {
        jobs_each(loop->count, loop, improve_example);
        for (int n = 0; left <= averaged && n < loop->count; n++)
            for (int p = 0; p < MAX_PARAMETERS; p++)
                means[n].value[p] += loop->latent[n].value[p] / averaged;
        if (left == 1)
            memcpy(loop->latent, means, loop->count * sizeof *means);
        fit(loop);
        progress_advance(progress);
    }
    for (int n = 0; n < loop->count; n++)
        loop->searches[n].count = 0;
    free(means);
}

Regressor train_regressor(const LabelledClip *const *clips, int count, const Training *training,
                          Progress *progress)
{
    Loop loop = loop_new(clips, count, training);
    SearchRules for_constant = {training->rules.metric, SEARCH_SAMPLES, ADAPT_BOTH};
    run_phase(&loop, for_constant, fit_constant, progress);
    run_phase(&loop, training->rules, fit_regressor, progress);
    for (int n = 0; n < loop.count; n++)
        free(loop.searches[n].samples);
    free(loop.searches);
    free((void *)loop.features);
    free(loop.importances);
    free(loop.latent);
    return loop.regressor;
}

static Weights regressed_weights(const void *context, const double features[FEATURES])
{
    const Regressor *regressor = context;
    Parameters parameters = regressor_predict(regressor, features);
    return weights_from(&parameters, regressor->members);
}

Score score_with_regressor(const LabelledClip *clip, const Regressor *regressor)
{
    return labelled_clip_score(clip, regressed_weights, regressor);
}

static Weights constant_weights(const void *weights, const double features[FEATURES])
{
    (void)features;
    return *(const Weights *)weights;
}

Score score_with_parameters(const LabelledClip *clip, Parameters parameters)
{
    Weights weights = weights_from(&parameters, clip->clip.member_count);
    return labelled_clip_score(clip, constant_weights, &weights);
}

/* A random search that keeps the best, from the regressor's weights and the fixed ones. */
Score score_of_oracle(const LabelledClip *clip, const Regressor *regressor,
                      const Training *training)
{
    Metric metric = training->rules.metric;
    Parameters centre = regressor_predict(regressor, clip->examples->features);
    Score best = score_with_regressor(clip, regressor);
    for (int i = 0; i <= ORACLE_SAMPLES * training->rounds; i++) {
        Parameters tried = i ? parameters_near(centre, regressor->members, ADAPT_BOTH, FIRST_SPREAD,
                                               random_keyed(training->seed, i))
                             : regressor->fixed;
        Score score = score_with_parameters(clip, tried);
        if (score_metric(score, metric) > score_metric(best, metric)) {
            best = score;
            centre = tried;
        }
    }
    return best;
}
