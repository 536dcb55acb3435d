#include "mvs/engine/profile.h"

#include "base/progress.h"

#define KERNEL_NAME(name, Arguments) #name,
static const char *const kernel_names[] = {FOR_EACH_KERNEL(KERNEL_NAME)};

static Backend timed;
static double kernel_seconds[KERNEL_COUNT], copy_seconds;
static bool failed;

static double time_when_idle(void)
{
    failed = failed || !timed.finish();
    return seconds_now();
}

static void run(KernelId kernel, const void *arguments, Launch launch)
{
    double start = time_when_idle();
    if (!failed)
        timed.run(kernel, arguments, launch);
    kernel_seconds[kernel] += time_when_idle() - start;
}

static void copy(void (*direction)(void *, const void *, size_t), void *to, const void *from,
                 size_t bytes)
{
    double start = time_when_idle();
    if (!failed)
        direction(to, from, bytes);
    copy_seconds += time_when_idle() - start;
}

static void upload(void *to, const void *from, size_t bytes)
{
    copy(timed.upload, to, from, bytes);
}

static void download(void *to, const void *from, size_t bytes)
{
    copy(timed.download, to, from, bytes);
}

static bool finish(void)
{
    return !failed && timed.finish();
}

void profile_start(Backend *backend)
{
    timed = *backend;
    backend->workers = 1;
    backend->run = run;
    backend->upload = upload;
    backend->download = download;
    backend->finish = finish;
}

void profile_report(double megapixels)
{
    double scale = 1000 / megapixels, sum = 0;
    for (int i = 0; i < KERNEL_COUNT; i++) {
        sum += kernel_seconds[i];
        if (kernel_seconds[i] > 0)
            report("%9.3f ms/MP  %s", kernel_seconds[i] * scale, kernel_names[i]);
    }
    report("%9.3f ms/MP  all kernels", sum * scale);
    report("%9.3f ms/MP  copies", copy_seconds * scale);
}
