#include "base/tool.h"
#include "mvs/select/select.h"

static SelectOptions settings;

static bool parse_range(const char *text)
{
    double range[2];
    if (!parse_numbers(text, 2, range) || !(range[0] > 0 && range[1] > range[0]))
        return fail("'%s' is not NEAR,FAR with 0 < NEAR < FAR", text);
    settings.near = range[0];
    settings.far = range[1];
    return true;
}

static const Option options[] = {
    {"sources", "N", "the most sources for a view (default 8)", .integer = &settings.sources,
     .minimum = 1, .maximum = MAX_SOURCES},
    {"depth-range", "NEAR,FAR", "allow only these depths, in the model's units",
     .parse = parse_range},
    {0},
};

static const Tool tool = {"mvs-select", "[STREAM...]",
                          "Chooses each view's source views and depth range.",
                          TAKES_OUTPUT | TAKES_PRESET | TAKES_PARTIAL, options};

int main(int argc, char **argv)
{
    const CommonOptions *common = tool_start(&tool, argc, argv);
    Scene scene = {0};
    Output output;
    bool ok = output_open(&output, common->output) && scene_load(&scene, &common->arguments) &&
              select_sources(&scene, &settings, common, &output);
    scene_free(&scene);
    return tool_finish(output_close(&output, ok));
}
