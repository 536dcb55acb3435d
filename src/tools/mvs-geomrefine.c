#include "mvs/stage.h"

static const Tool tool = {"mvs-geomrefine", "[STREAM...]",
                          "Refines each view's maps towards agreement with its sources' depths.",
                          STAGE_TAKES, stage_options};

int main(int argc, char **argv)
{
    return tool_finish(stage_run(STAGE_GEOMREFINE, tool_start(&tool, argc, argv)));
}
