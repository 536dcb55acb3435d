#include "base/input.h"
#include "mvs/fuse/fuse.h"

#include <string.h>

static CloudOptions settings;
static const char *visibility_path;

static bool parse_box(const char *text)
{
    static double box[6];
    settings.box = box;
    return (parse_numbers(text, 6, box) && box[0] < box[3] && box[1] < box[4] && box[2] < box[5]) ||
           fail("'%s' is not the least X,Y,Z and then the greatest", text);
}

static const char *const precisions[] = {"auto", "float", "double", NULL};

static const Option options[] = {
    {"bounding-box", "X,Y,Z,X,Y,Z", "keep only the points between these corners",
     .parse = parse_box},
    {"voxel", "SIZE", "keep one mean point in each cube of this side", .real = &settings.voxel,
     .minimum = 1e-12, .maximum = 1e12},
    {"vis", "PATH", "also write each point's views, as COLMAP's fused.ply.vis",
     .text = &visibility_path},
    {"precision", NULL, "of the positions (default: double where float would blur them)",
     .choice = &settings.precision, .choices = precisions},
    {0},
};

static const Tool tool = {"mvs-fuse", "[STREAM...]",
                          "Fuses the views' filtered depths into a PLY point cloud.",
                          TAKES_OUTPUT | TAKES_PRESET | TAKES_PARTIAL, options};

int main(int argc, char **argv)
{
    const CommonOptions *common = tool_start(&tool, argc, argv);
    if (visibility_path && strcmp(visibility_path, common->output ? common->output : "-") == 0)
        tool_usage_error("--vis needs a file of its own");
    if (visibility_path)
        inputs_avoid(visibility_path);
    Scene scene = {0};
    Cloud cloud = {0};
    Output ply, visibility = {0};
    bool ok = output_open(&ply, common->output) &&
              (!visibility_path || output_open(&visibility, visibility_path)) &&
              scene_load(&scene, &common->arguments) &&
              cloud_open(&cloud, &scene, &settings, &ply, visibility_path ? &visibility : NULL) &&
              fuse_scene(&scene, common, &cloud) && cloud_finish(&cloud);
    cloud_close(&cloud);
    scene_free(&scene);
    return tool_finish(output_close(&ply, output_close(&visibility, ok)));
}
