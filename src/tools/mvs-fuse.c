#include "mvs/fuse/fuse.h"

static const Tool tool = {"mvs-fuse", "[STREAM...]",
                          "Fuses the views' filtered depths into a PLY point cloud.",
                          TAKES_OUTPUT | TAKES_PRESET | TAKES_PARTIAL, NULL};

int main(int argc, char **argv)
{
    const CommonOptions *common = tool_start(&tool, argc, argv);
    Scene scene = {0};
    Cloud cloud = {0};
    Output output;
    bool ok = output_open(&output, common->output) && cloud_open(&cloud) &&
              scene_load(&scene, &common->arguments) && fuse_scene(&scene, common, &cloud) &&
              cloud_write(&cloud, &output);
    cloud_close(&cloud);
    scene_free(&scene);
    return tool_finish(output_close(&output, ok));
}
