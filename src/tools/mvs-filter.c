#include "mvs/stage.h"

static const Tool tool = {"mvs-filter", "[STREAM...]",
                          "Counts the sources that confirm each depth, and clears the unconfirmed.",
                          STAGE_TAKES, stage_options};

int main(int argc, char **argv)
{
    return tool_finish(stage_run(STAGE_FILTER, tool_start(&tool, argc, argv)));
}
