#include "mvs/stage.h"

static const Tool tool = {
    "mvs-patchmatch", "[STREAM...]",
    "Estimates each view's depths, normals and visibility from the photographs.", STAGE_TAKES,
    stage_options};

int main(int argc, char **argv)
{
    return tool_finish(stage_run(STAGE_PATCHMATCH, tool_start(&tool, argc, argv)));
}
