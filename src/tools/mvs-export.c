#include "base/tool.h"
#include "mvs/export/export.h"

static ExportOptions settings = {.format = EXPORT_TIFF, .depth_unit = 0.001};

static const Option options[] = {
    {"format", NULL, "what to write (default tiff)", .choice = &settings.format,
     .choices = export_format_names},
    {"original-grid", NULL, "give the maps the photographs' own, distorted pixels",
     .flag = &settings.original_grid},
    {"depth-unit", "LENGTH", "what 1 in a PNG stands for (default 0.001)",
     .real = &settings.depth_unit, .minimum = 1e-12, .maximum = 1e12},
    {0},
};

static const Tool tool = {"mvs-export", "-o FOLDER [STREAM...]",
                          "Writes depth maps, previews or a COLMAP workspace into a folder.",
                          TAKES_OUTPUT | TAKES_PARTIAL, options};

int main(int argc, char **argv)
{
    const CommonOptions *common = tool_start(&tool, argc, argv);
    if (!common->output || !*common->output)
        tool_usage_error("name the folder to write with -o");
    if (settings.original_grid && settings.format > EXPORT_PNG)
        tool_usage_error("--original-grid goes with tiff, pfm or png");
    Scene scene;
    bool ok = scene_load(&scene, &common->arguments) && export_views(&scene, &settings, common);
    scene_free(&scene);
    return tool_finish(ok);
}
