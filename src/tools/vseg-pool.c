#include "base/memory.h"
#include "base/tool.h"
#include "vseg/pool/pool.h"

static PoolOptions settings;

static const Option options[] = {
    {"layout", NULL, "how one file holds the eyes (default auto)", .choice = &settings.layout,
     .choices = layout_names},
    {"add", "NAME=DIR", "one more member, from a folder of label maps; may be repeated",
     .list = &settings.added},
    {"kilopixels", "N", "the largest working size (default 130, or 480x270)",
     .integer = &settings.kilopixels, .minimum = 4, .maximum = 1000},
    {"no-depth", NULL, "use the left eye alone", .flag = &settings.no_depth},
    {"source", "NAME", "what the clip was cut from, for vseg-learn (default: its path)",
     .text = &settings.source},
    {0},
};

static const Tool tool = {"vseg-pool", "[VIDEO | LEFT RIGHT]",
                          "Finds a video's cues, and segments it in several ways.",
                          TAKES_OUTPUT | TAKES_PRESET, options};

int main(int argc, char **argv)
{
    const CommonOptions *common = tool_start(&tool, argc, argv);
    keep_freed_memory();
    TextList paths = common->arguments.count ? common->arguments : (TextList){(char *[]){"-"}, 1};
    if (paths.count > 2)
        tool_usage_error("give one video, or a left and a right one; for frames, their folder");
    if (paths.count == 2 && settings.layout != LAYOUT_AUTO)
        tool_usage_error("--layout is for one video that holds both eyes");
    if (!pool_check_added(&settings.added))
        tool_usage_error("%s", error_message());
    settings.preset = common->preset;
    Output output;
    bool ok = output_open(&output, common->output) && pool_run(&paths, &settings, &output);
    return tool_finish(output_close(&output, ok));
}
