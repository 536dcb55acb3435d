#include "mvs/pick.h"

static bool list;

static const Option options[] = {
    {"list", NULL, "print each view's number and its sources' instead", .flag = &list},
    {0},
};

static const Tool tool = {"mvs-pick", "[STREAM...]",
                          "Copies some views and their sources: all that a worker needs for them.",
                          TAKES_OUTPUT | TAKES_VIEWS | TAKES_PARTIAL, options};

int main(int argc, char **argv)
{
    const CommonOptions *common = tool_start(&tool, argc, argv);
    Scene scene = {0};
    Output output;
    bool ok =
        (list ? output_open_text : output_open)(&output, common->output) &&
        scene_load(&scene, &common->arguments) &&
        (list ? list_needs(&scene, common, output.file) : pick_views(&scene, common, &output));
    scene_free(&scene);
    return tool_finish(output_close(&output, ok));
}
