#include "base/output.h"
#include "base/tool.h"
#include "mvs/eval/eval.h"

static EvalOptions settings;

static bool parse_tolerance(const char *text)
{
    double *pair = settings.tolerance;
    return (parse_numbers(text, TOLERANCES, pair) && pair[FINE] > 0 &&
            pair[COARSE] >= pair[FINE]) ||
           fail("'%s' is not FINE,COARSE with 0 < FINE <= COARSE", text);
}

static const Option options[] = {
    {"cloud", "PLY", "score this cloud; - is standard input", .text = &settings.cloud},
    {"depth", "DIR", "score the depth maps in this folder", .text = &settings.depth_folder},
    {"tolerance", "FINE,COARSE", "distances, in place of SCENE/tolerance",
     .parse = parse_tolerance},
    {0},
};

static const Tool tool = {
    "mvs-eval", "SCENE [STREAM...]",
    "Scores a stream's depths, a folder of maps or a cloud against the truth.\n"
    "SCENE holds a model, true depths in gt/, and a file named tolerance.",
    TAKES_OUTPUT | TAKES_PARTIAL, options};

int main(int argc, char **argv)
{
    const CommonOptions *common = tool_start(&tool, argc, argv);
    if (common->arguments.count < 1)
        tool_usage_error("name the scene that holds the truth");
    if (common->arguments.count > 1 && settings.depth_folder)
        tool_usage_error("give either streams or --depth");
    settings.scene = common->arguments.items[0];
    settings.streams = (TextList){common->arguments.items + 1, common->arguments.count - 1};
    settings.partial = common->partial;
    Output output;
    bool ok = output_open_text(&output, common->output) && evaluate(&settings, output.file);
    return tool_finish(output_close(&output, ok));
}
