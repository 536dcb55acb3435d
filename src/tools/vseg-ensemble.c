#include "base/memory.h"
#include "base/tool.h"
#include "vseg/ensemble/cut.h"
#include "vseg/ensemble/ensemble.h"
#include "vseg/ensemble/overrides.h"

static EnsembleOptions settings;

static const Option options[] = {
    {"model", "FILE", "weights from vseg-learn (default: the built-in model)",
     .text = &settings.model},
    {"fixed", NULL, "the model's best single set of weights, for every clip",
     .flag = &settings.fixed},
    {"alpha", "WEIGHTS", "the trust in each member: N, or N,N,... or NAME=N,...",
     .text = &settings.alpha},
    {"beta", "WEIGHTS", "how sharply colour, depth and motion part segments; as --alpha",
     .text = &settings.beta},
    {"threshold", "SHARE", "the vote that keeps a boundary: less gives more segments",
     .real = &settings.threshold, .minimum = 0.001, .maximum = 1},
    {"segments", "N", "segments in each window (default: as many as it finds)",
     .integer = &settings.segments, .minimum = 1, .maximum = MAX_SEGMENTS},
    {0},
};

static const Tool tool = {"vseg-ensemble", "[STREAM...]",
                          "Combines a pool of video segmentations into one.",
                          TAKES_OUTPUT | TAKES_SEED | TAKES_PRESET | TAKES_PARTIAL, options};

int main(int argc, char **argv)
{
    const CommonOptions *common = tool_start(&tool, argc, argv);
    keep_freed_memory();
    double beta[CUE_COUNT];
    if (settings.alpha && !parse_weights(settings.alpha, NULL, NULL))
        tool_usage_error("--alpha: %s", error_message());
    if (settings.beta && !parse_weights(settings.beta, cue_names, beta))
        tool_usage_error("--beta: %s", error_message());
    settings.seed = common->seed;
    settings.preset = common->preset;
    settings.partial = common->partial;
    Output output;
    bool ok = output_open(&output, common->output) &&
              ensemble_run(&common->arguments, &settings, &output);
    return tool_finish(output_close(&output, ok));
}
