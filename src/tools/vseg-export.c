#include "base/memory.h"
#include "base/tool.h"
#include "vseg/export/export.h"

static VideoExport settings;

static const Option options[] = {
    {"format", NULL, "label images (the default), a video to watch, or the cues",
     .choice = &settings.format, .choices = video_format_names},
    {"member", "NAME", "one member of the pool, instead of the ensemble", .text = &settings.member},
    {0},
};

static const Tool tool = {"vseg-export", "[STREAM...]",
                          "Writes a video's segmentation or cues as ordinary files.",
                          TAKES_OUTPUT | TAKES_PARTIAL, options};

int main(int argc, char **argv)
{
    const CommonOptions *common = tool_start(&tool, argc, argv);
    keep_freed_memory();
    settings.partial = common->partial;
    settings.path = common->output;
    if (settings.format != EXPORT_OVERLAY && (!settings.path || !*settings.path))
        tool_usage_error("--format %s needs a folder: give -o PATH",
                         video_format_names[settings.format]);
    return tool_finish(export_video(&common->arguments, &settings));
}
