#include "base/progress.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#define ERASE_LINE "\r\033[K"
static const double SECONDS_BETWEEN_UPDATES = 0.2;

static const char *speaker = "stereopipe";
static bool silent = true;

void report_as(const char *tool, bool quiet)
{
    speaker = tool;
    silent = quiet;
}

/* Names come from files, so control characters in them must not reach the terminal. */
__attribute__((format(printf, 1, 0))) static void say(const char *format, va_list arguments)
{
    char text[ERROR_SIZE];
    vsnprintf(text, sizeof text, format, arguments);
    for (char *c = text; *c; c++)
        if (iscntrl((unsigned char)*c))
            *c = '?';
    fprintf(stderr, "%s%s: %s\n", isatty(STDERR_FILENO) ? ERASE_LINE : "", speaker, text);
}

void report(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (!silent)
        say(format, arguments);
    va_end(arguments);
}

void report_error(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say(format, arguments);
    va_end(arguments);
}

double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static void show(Progress *p)
{
    double now = seconds_now();
    if (silent || now - p->shown < SECONDS_BETWEEN_UPDATES || !isatty(STDERR_FILENO))
        return;
    char count[64] = "", left[64] = "";
    if (p->total)
        snprintf(count, sizeof count, "/%ld", p->total);
    if (p->total && p->done) {
        long s = (long)((now - p->started) * (double)(p->total - p->done) / (double)p->done) + 1;
        snprintf(left, sizeof left, ", %ld:%02ld:%02ld left", s / 3600, s / 60 % 60, s % 60);
    }
    fprintf(stderr, ERASE_LINE "%s: %ld%s %s%s\r", speaker, p->done, count, p->unit, left);
    p->shown = now;
}

Progress progress_start(const char *unit, long total)
{
    Progress progress = {.unit = unit, .total = total, .started = seconds_now()};
    show(&progress);
    return progress;
}

void progress_advance(Progress *progress)
{
    if (++progress->done == progress->total)
        progress_finish(progress);
    else
        show(progress);
}

void progress_finish(const Progress *progress)
{
    if (isatty(STDERR_FILENO))
        report("%ld %s in %.1f s", progress->done, progress->unit,
               seconds_now() - progress->started);
}
