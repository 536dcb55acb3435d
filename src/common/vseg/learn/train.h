/* Training: the best fixed weights, the regressor, and the oracle. */
#pragma once

#include "base/progress.h"
#include "vseg/learn/search.h"

typedef struct {
    SearchRules rules;
    int rounds, seed;
} Training;

/* Advances the progress by twice the number of rounds. */
Regressor train_regressor(const LabelledClip *const *clips, int count, const Training *training,
                          Progress *progress);

/* The score on the whole clip, with weights from the regressor or with these parameters. */
Score score_with_regressor(const LabelledClip *clip, const Regressor *regressor);
Score score_with_parameters(const LabelledClip *clip, Parameters parameters);
/* The best score that a search finds when it may look at this clip's truth. */
Score score_of_oracle(const LabelledClip *clip, const Regressor *regressor,
                      const Training *training);
