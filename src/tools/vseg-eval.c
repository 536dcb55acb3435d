#include "base/tool.h"
#include "vseg/eval/eval.h"

static EvalOptions settings;

static const Option options[] = {
    {"members", NULL, "also score each member of a stream's pool alone", .flag = &settings.members},
    {"json", NULL, "print JSON instead of a table", .flag = &settings.json},
    {0},
};

static const Tool tool = {"vseg-eval", "TRUTH [RESULT [TRUTH RESULT]...]",
                          "Scores video segmentations by BPR and VPR.", 0, options};

int main(int argc, char **argv)
{
    TextList paths = tool_start(&tool, argc, argv)->arguments;
    if (paths.count != 1 && (paths.count == 0 || paths.count % 2))
        tool_usage_error("give a truth folder and a result for each clip");
    char *piped[] = {paths.items[0], "-"};
    return tool_finish(eval_run(paths.count == 1 ? &(TextList){piped, 2} : &paths, &settings, stdout));
}
