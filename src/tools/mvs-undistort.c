#include "base/tool.h"
#include "mvs/undistort/undistort.h"
#include "mvs/view.h"

static ModelPaths paths;
static UndistortOptions settings;

static const Option options[] = {
    {"max-size", "N", "shrink views to at most N pixels each way", .integer = &settings.max_size,
     .minimum = 16, .maximum = MAX_SIDE},
    {"masks", "DIR", "masks, in which black excludes a pixel", .text = &paths.masks},
    {"depth", "DIR", "depth maps to start from, in place of mvs-patchmatch", .text = &paths.depths},
    {"depth-unit", "LENGTH", "what 1 in those maps is in the model's units",
     .real = &settings.depth_unit, .minimum = 1e-12, .maximum = 1e12},
    {0},
};

static const Tool tool = {
    "mvs-undistort", "MODEL [IMAGES]",
    "Turns a camera model and its photographs into a stream of pinhole views.\n"
    "MODEL is COLMAP's, MVSNet's or nerfstudio's, or a project's folder.",
    TAKES_OUTPUT | TAKES_PRESET, options};

int main(int argc, char **argv)
{
    const CommonOptions *common = tool_start(&tool, argc, argv);
    if (common->arguments.count < 1 || common->arguments.count > 2)
        tool_usage_error("name a model, and perhaps its folder of images");
    paths.model = common->arguments.items[0];
    paths.images = common->arguments.count > 1 ? common->arguments.items[1] : NULL;
    settings.preset = common->preset;

    Model model = {0};
    Output output;
    bool ok = output_open(&output, common->output) && model_read(&paths, &model) &&
              undistort(&model, &settings, &output);
    model_free(&model);
    return tool_finish(output_close(&output, ok));
}
