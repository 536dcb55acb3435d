#include "base/memory.h"
#include "base/tool.h"
#include "vseg/learn/learn.h"

static LearnOptions settings = {.training = {.rules.metric = METRIC_HM, .rounds = 8}, .note = ""};

static const Option options[] = {
    {"metric", NULL, "what to maximise (default hm)", .choice = &settings.training.rules.metric,
     .choices = metric_names},
    {"folds", "N", "cross-validate, and print the scores; a model then needs -o",
     .integer = &settings.folds, .minimum = 2, .maximum = 1000},
    {"oracle", NULL, "with --folds, also score weights chosen by each clip's own truth",
     .flag = &settings.oracle},
    {"json", NULL, "with --folds, print JSON instead of a table", .flag = &settings.json},
    {"search", NULL, "how each example's weights are improved (default proxy)",
     .choice = &settings.training.rules.method, .choices = search_names},
    {"span", NULL, "an example's labelled frames: a window's (the default), or two",
     .choice = &settings.span, .choices = span_names},
    {"adapt", NULL, "which weights vary from clip to clip (default both)",
     .choice = &settings.training.rules.adapt, .choices = adapt_names},
    {"rounds", "N", "rounds of the EM loop (default 8)", .integer = &settings.training.rounds,
     .minimum = 1, .maximum = 1000},
    {"note", "TEXT", "a note for the model, such as its training data and their terms",
     .text = &settings.note},
    {0},
};

static const Tool tool = {"vseg-learn", "TRUTH POOL TRUTH POOL...",
                          "Learns how to weigh the ensemble for each clip.",
                          TAKES_OUTPUT | TAKES_SEED, options};

int main(int argc, char **argv)
{
    const CommonOptions *common = tool_start(&tool, argc, argv);
    keep_freed_memory();
    if (common->arguments.count == 0 || common->arguments.count % 2)
        tool_usage_error("give a truth folder and a pool stream for each clip");
    if ((settings.oracle || settings.json) && !settings.folds)
        tool_usage_error("--oracle and --json need --folds");
    settings.output = common->output;
    settings.training.seed = common->seed;
    return tool_finish(learn_run(&common->arguments, &settings));
}
