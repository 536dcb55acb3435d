/* What every tool shares: the common options, messages and exit codes. This is the one part of the
 * library that exits, and only a tool's main() calls those functions. */
#pragma once

#include "base/error.h"
#include "base/options.h"

typedef enum { PRESET_INHERIT = -1, PRESET_FAST, PRESET_DEFAULT, PRESET_BEST, PRESET_PAPER } Preset;
extern const char *const preset_names[];

typedef enum { DEVICE_AUTO, DEVICE_CPU, DEVICE_CUDA } Device;

typedef struct {
    TextList names; /* --view */
    int shard;      /* --shard I/N, with I from 1 */
    int shards;     /* 0 without --shard */
} ViewChoice;

typedef struct {
    TextList arguments;
    const char *output; /* NULL for standard output */
    int seed;
    Preset preset; /* PRESET_INHERIT leaves it to the stream */
    Device device;
    int gpu;
    ViewChoice views;
    bool partial;
} CommonOptions;

/* Every tool has --help, --version, --quiet, --threads and --isa. These add the others. */
enum {
    TAKES_OUTPUT = 1 << 0,
    TAKES_SEED = 1 << 1,
    TAKES_PRESET = 1 << 2,
    TAKES_DEVICE = 1 << 3,
    TAKES_VIEWS = 1 << 4, /* --view and --shard */
    TAKES_PARTIAL = 1 << 5,
};

typedef struct {
    const char *name;
    const char *arguments; /* for the usage line: "[STREAM...]" */
    const char *summary;
    unsigned takes;
    const Option *options; /* the tool's own, or NULL */
} Tool;

/* Parses the command line and applies --quiet, --threads and --isa. Exits if there is no work. */
const CommonOptions *tool_start(const Tool *tool, int argc, char **argv);
/* Exits with status 2. */
PRINTF_LIKE __attribute__((noreturn)) void tool_usage_error(const char *format, ...);
/* Reports the error, or a failure to write standard output. Gives main()'s result. */
int tool_finish(bool ok);
