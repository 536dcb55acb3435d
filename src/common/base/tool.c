#include "base/tool.h"

#include "base/input.h"
#include "base/isa.h"
#include "base/memory.h"
#include "base/output.h"
#include "base/progress.h"

#include <limits.h>
#include <omp.h>
#include <signal.h>
#include <stdarg.h>
#include <string.h>
#include <unistd.h>

enum { EXIT_USAGE = 2, MAX_THREADS = 1024, MAX_TABLE = 64 };

const char *const preset_names[] = {"fast", "default", "best", "paper", NULL};

static CommonOptions common = {.preset = PRESET_INHERIT};
static const char *tool_name = "stereopipe";
static bool help, version, quiet;
static int threads, preset = PRESET_INHERIT;

/* Idle threads sleep, for tools share the cores. First they spin for about as long as it takes to
 * wake one, which bridges the gap between two kernels. */
__attribute__((constructor(101))) static void set_wait_policy(void)
{
    setenv("OMP_WAIT_POLICY", "passive", 0);
    setenv("GOMP_SPINCOUNT", "1000", 0);
}

/* Reads digits that end at the given character; gives -1 for anything else. */
static long read_count(const char *text, char terminator)
{
    size_t digits = strspn(text, "0123456789");
    return digits > 0 && digits < 10 && text[digits] == terminator ? strtol(text, NULL, 10) : -1;
}

static bool parse_device(const char *text)
{
    int device = find_word((const char *const[]){"auto", "cpu", "cuda", NULL}, text);
    common.device = device < 0 ? DEVICE_CUDA : (Device)device;
    common.gpu = 0;
    if (device < 0)
        common.gpu = strncasecmp(text, "cuda:", 5) == 0 ? (int)read_count(text + 5, '\0') : -1;
    return common.gpu >= 0 || fail("'%s' is not auto, cpu, cuda or cuda:N", text);
}

static bool parse_shard(const char *text)
{
    ViewChoice *views = &common.views;
    views->shard = (int)read_count(text, '/');
    views->shards = views->shard < 1 ? -1 : (int)read_count(strchr(text, '/') + 1, '\0');
    return (views->shard >= 1 && views->shard <= views->shards) ||
           fail("'%s' is not I/N with I from 1 to N", text);
}

static const struct {
    unsigned needs;
    Option option;
} shared[] = {
    {TAKES_OUTPUT, {"output", "PATH", "where to write the result", 'o', .text = &common.output}},
    {TAKES_PRESET,
     {"preset", NULL, "speed against quality; later tools inherit it", .choice = &preset,
      .choices = preset_names}},
    {TAKES_VIEWS, {"view", "NAME", "only this view; may be repeated", .list = &common.views.names}},
    {TAKES_VIEWS, {"shard", "I/N", "only part I of N, from 1", .parse = parse_shard}},
    {TAKES_PARTIAL,
     {"partial", NULL, "accept a stream that lacks some parts", .flag = &common.partial}},
    {TAKES_DEVICE,
     {"device", "auto|cpu|cuda[:N]", "where to compute (default: a GPU if one works)",
      .parse = parse_device}},
    {TAKES_SEED,
     {"seed", "N", "seed of the random numbers (default 0)", .integer = &common.seed,
      .maximum = INT_MAX}},
    {0,
     {"threads", "N", "number of threads (default: all cores)", .integer = &threads, .minimum = 1,
      .maximum = MAX_THREADS}},
    {0,
     {"isa", "NAME", "instruction set: auto, avx512, avx2, simd4 or scalar", .parse = isa_choose}},
    {0, {"quiet", NULL, "report errors only", 'q', .flag = &quiet}},
    {0, {"help", NULL, "show this help", 'h', .flag = &help}},
    {0, {"version", NULL, "show the version", .flag = &version}},
};

static void list_options(const Tool *tool, Option table[MAX_TABLE])
{
    int count = 0;
    for (const Option *option = tool->options; option && option->name; option++)
        table[count++] = *option;
    for (int i = 0; i < COUNT_OF(shared); i++)
        if ((tool->takes & shared[i].needs) == shared[i].needs)
            table[count++] = shared[i].option;
    table[count] = (Option){0};
}

static void exit_out_of_memory(void)
{
    report_error("out of memory");
    output_remove_unfinished();
    _exit(EXIT_FAILURE);
}

static void end_by_signal(int number)
{
    output_remove_unfinished();
    raise(number);
}

static void handle_signals(void)
{
    const int endings[] = {SIGHUP, SIGINT, SIGTERM};
    struct sigaction action = {.sa_handler = end_by_signal, .sa_flags = SA_RESETHAND}, previous;
    for (int i = 0; i < COUNT_OF(endings); i++)
        if (sigaction(endings[i], NULL, &previous) == 0 && previous.sa_handler != SIG_IGN)
            sigaction(endings[i], &action, NULL);
    sigaction(SIGPIPE, &action, NULL); /* a closed pipe ends a tool quietly */
    signal(SIGXFSZ, SIG_IGN);          /* a file size limit is an error like a full disk */
}

const CommonOptions *tool_start(const Tool *tool, int argc, char **argv)
{
    Option table[MAX_TABLE];
    tool_name = tool->name;
    report_as(tool->name, false);
    on_out_of_memory(exit_out_of_memory);
    handle_signals();
    list_options(tool, table);
    if (!options_parse(table, argc, argv, &common.arguments))
        tool_usage_error("%s", error_message());
    if (help) {
        printf("Usage: %s [OPTION...] %s\n%s\n\n", tool->name, tool->arguments, tool->summary);
        options_describe(table, stdout);
    } else if (version) {
        printf("%s (stereopipe) %s\n", tool->name, STEREOPIPE_VERSION);
    }
    if (help || version)
        exit(tool_finish(true));
    inputs_avoid(common.output);
    for (int i = 0; i < common.arguments.count; i++)
        if (!input_is_no_output(common.arguments.items[i]))
            exit(tool_finish(false));
    report_as(tool->name, quiet);
    if (threads)
        omp_set_num_threads(threads);
    common.preset = (Preset)preset;
    return &common;
}

void tool_usage_error(const char *format, ...)
{
    char text[ERROR_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    report_error("%s; see '%s --help'", text, tool_name);
    exit(EXIT_USAGE);
}

int tool_finish(bool ok)
{
    if (ok && (fflush(stdout) != 0 || ferror(stdout)))
        ok = fail_errno("cannot write standard output");
    if (!ok)
        report_error("%s", error_message());
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
