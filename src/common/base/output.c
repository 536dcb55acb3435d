#include "base/output.h"

#include "base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_UNFINISHED = 1024, PIPE_BYTES = 1 << 20 };

static _Atomic(char *) unfinished[MAX_UNFINISHED];

static void replace_unfinished(char *old_name, char *new_name)
{
    for (int i = 0; i < MAX_UNFINISHED; i++) {
        char *expected = old_name;
        if (atomic_compare_exchange_strong(&unfinished[i], &expected, new_name))
            return;
    }
}

void output_remove_unfinished(void)
{
    for (int i = 0; i < MAX_UNFINISHED; i++) {
        char *name = atomic_load(&unfinished[i]);
        if (name)
            unlink(name);
    }
}

static bool is_standard_stream(const char *path)
{
    return !path || strcmp(path, "-") == 0;
}

/* Opens a hidden file beside the final one, with the permissions that it has or would get. */
static int open_temporary(Output *output, const struct stat *existing)
{
    static atomic_int serial;
    const char *slash = strrchr(output->path, '/');
    int folder_length = slash ? (int)(slash - output->path) + 1 : 0;
    int descriptor;
    do {
        free(output->temporary);
        output->temporary = format_text("%.*s.stereopipe-%d-%d.part", folder_length, output->path,
                                        (int)getpid(), serial++);
        descriptor = open(output->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                          existing ? existing->st_mode & 0777 : 0666);
    } while (descriptor < 0 && errno == EEXIST);
    if (descriptor >= 0)
        replace_unfinished(NULL, output->temporary);
    return descriptor;
}

static int open_destination(Output *output, const char *path)
{
    struct stat status;
    if (is_standard_stream(path) || strcmp(path, "/dev/stdout") == 0)
        return dup(STDOUT_FILENO);
    bool exists = stat(path, &status) == 0;
    if (exists && !S_ISREG(status.st_mode))
        return open(path, O_WRONLY | O_CLOEXEC);
    output->path = exists ? realpath(path, NULL) : format_text("%s", path);
    return output->path ? open_temporary(output, exists ? &status : NULL) : -1;
}

bool output_open_text(Output *output, const char *path)
{
    *output =
        (Output){.name = format_text("%s", is_standard_stream(path) ? "standard output" : path)};
    int descriptor = open_destination(output, path);
    if (descriptor < 0)
        return output_close(output, fail_errno("cannot write %s", output->name));
    output->file = allocated(fdopen(descriptor, "wb"));
    fcntl(descriptor, F_SETPIPE_SZ, PIPE_BYTES); /* fewer wake-ups, if it is a pipe */
    return true;
}

bool output_open(Output *output, const char *path)
{
    return output_open_text(output, path) &&
           (!isatty(fileno(output->file)) ||
            output_close(output, fail("the output is binary: send it to a pipe or a file")));
}

bool output_write(Output *output, const void *bytes, size_t size)
{
    return !size || fwrite(bytes, 1, size, output->file) == size ||
           fail_errno("cannot write %s", output->name);
}

bool output_close(Output *output, bool ok)
{
    if (output->file) {
        bool damaged = ferror(output->file);
        if ((fclose(output->file) != 0 || damaged) && ok)
            ok = fail_errno("cannot write %s", output->name);
        if (output->temporary && ok && rename(output->temporary, output->path) != 0)
            ok = fail_errno("cannot replace %s", output->name);
        if (output->temporary && !ok)
            unlink(output->temporary);
        if (output->temporary)
            replace_unfinished(output->temporary, NULL);
    }
    free(output->name);
    free(output->path);
    free(output->temporary);
    *output = (Output){0};
    return ok;
}

static bool identify(const char *path, int standard_stream, struct stat *status)
{
    int result = is_standard_stream(path) ? fstat(standard_stream, status) : stat(path, status);
    return result == 0 && S_ISREG(status->st_mode);
}

bool output_spares_inputs(const char *path, char *const *inputs, int count)
{
    struct stat output, input;
    if (!identify(path, STDOUT_FILENO, &output))
        return true;
    for (int i = 0; i < (count ? count : 1); i++) {
        const char *name = count ? inputs[i] : NULL;
        if (identify(name, STDIN_FILENO, &input) && input.st_dev == output.st_dev &&
            input.st_ino == output.st_ino)
            return fail("%s is both the input and the output", name   ? name
                                                               : path ? path
                                                                      : "a file");
    }
    return true;
}

bool make_parent_folders(const char *path)
{
    char *folder = format_text("%s", path);
    bool ok = true;
    for (char *slash = folder; ok && *slash && (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        ok = mkdir(folder, 0777) == 0 || errno == EEXIST ||
             fail_errno("cannot make the folder %s", folder);
        *slash = '/';
    }
    free(folder);
    return ok;
}

int open_scratch_file(void)
{
    const char *folder = getenv("TMPDIR");
    folder = folder && *folder ? folder : "/tmp";
    char *path = format_text("%s/stereopipe-XXXXXX", folder);
    int descriptor = mkostemp(path, O_CLOEXEC);
    if (descriptor < 0)
        error_set_errno("cannot make a temporary file in %s (TMPDIR)", folder);
    else
        unlink(path);
    free(path);
    return descriptor;
}
