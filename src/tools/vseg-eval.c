#include "base/output.h"
#include "base/tool.h"
#include "vseg/eval/eval.h"

static EvalOptions settings;

static const Option options[] = {
    {"members", NULL, "also score each member of a stream's pool alone", .flag = &settings.members},
    {"json", NULL, "print JSON instead of a table", .flag = &settings.json},
    {0},
};

static const Tool tool = {"vseg-eval", "TRUTH [RESULT [TRUTH RESULT]...]",
                          "Scores video segmentations by BPR and VPR.", TAKES_OUTPUT, options};

int main(int argc, char **argv)
{
    const CommonOptions *common = tool_start(&tool, argc, argv);
    TextList paths = common->arguments;
    if (paths.count != 1 && (paths.count == 0 || paths.count % 2))
        tool_usage_error("give a truth folder and a result for each clip");
    char *piped[] = {paths.items[0], "-"};
    if (paths.count == 1)
        paths = (TextList){piped, 2};
    Output output;
    bool ok = output_open_text(&output, common->output) && eval_run(&paths, &settings, output.file);
    return tool_finish(output_close(&output, ok));
}
