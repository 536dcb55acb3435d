#include "base/output.h"

#include "base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define DESCRIPTORS "/proc/self/fd"
enum { MAX_UNFINISHED = 1024, PIPE_BYTES = 1 << 20, BUFFER_BYTES = 1 << 17 };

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

static int folder_length(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash - path) + 1 : 0;
}

/* Gives the file a hidden name beside its final one: by a link if it is open, else by making it. */
static int name_temporary(Output *output, int descriptor, mode_t mode)
{
    static atomic_int serial;
    char *name = NULL, *link = format_text(DESCRIPTORS "/%d", descriptor);
    int result;
    do {
        free(name);
        name = format_text("%.*s.stereopipe-%d-%d.part", folder_length(output->path), output->path,
                           (int)getpid(), serial++);
        result = descriptor < 0 ? open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode)
                                : linkat(AT_FDCWD, link, AT_FDCWD, name, AT_SYMLINK_FOLLOW);
    } while (result < 0 && errno == EEXIST);
    free(link);
    if (result >= 0)
        replace_unfinished(NULL, output->temporary = name);
    else
        free(name);
    return result;
}

/* A file with no name vanishes even after SIGKILL, but NFS, for one, cannot make it. */
static int open_temporary(Output *output, mode_t mode)
{
    char *folder = format_text("%.*s.", folder_length(output->path), output->path);
    int descriptor =
        access(DESCRIPTORS, X_OK) ? -1 : open(folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, mode);
    free(folder);
    return descriptor >= 0 ? descriptor : name_temporary(output, -1, mode);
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
    return output->path ? open_temporary(output, exists ? status.st_mode & 0777 : 0666) : -1;
}

static void attach(Output *output, int descriptor, const char *mode)
{
    output->file = allocated(fdopen(descriptor, mode));
    setvbuf(output->file, output->buffer = allocate_pixels(BUFFER_BYTES, 1), _IOFBF, BUFFER_BYTES);
}

bool output_open_text(Output *output, const char *path)
{
    *output =
        (Output){.name = format_text("%s", is_standard_stream(path) ? "standard output" : path)};
    int descriptor = open_destination(output, path);
    if (descriptor < 0)
        return output_close(output, fail_errno("cannot write %s", output->name));
    attach(output, descriptor, "wb");
    fcntl(descriptor, F_SETPIPE_SZ, PIPE_BYTES); /* fewer wake-ups, if it is a pipe */
    return true;
}

bool output_open(Output *output, const char *path)
{
    return output_open_text(output, path) &&
           (!isatty(fileno(output->file)) ||
            output_close(output, fail("the output is binary: send it to a pipe or a file")));
}

bool output_open_scratch(Output *output)
{
    int descriptor = open_scratch_file();
    *output = (Output){0};
    if (descriptor < 0)
        return false;
    output->name = format_text("a temporary file (see TMPDIR)");
    attach(output, descriptor, "w+b");
    return true;
}

bool output_write(Output *output, const void *bytes, size_t size)
{
    return !size || fwrite(bytes, 1, size, output->file) == size ||
           fail_errno("cannot write %s", output->name);
}

bool output_flush(Output *output)
{
    return (fflush(output->file) == 0 && !ferror(output->file)) ||
           fail_errno("cannot write %s", output->name);
}

bool output_close(Output *output, bool ok)
{
    if (output->file) {
        bool damaged = ferror(output->file);
        if (ok && output->path && !output->temporary)
            damaged |= name_temporary(output, fileno(output->file), 0) < 0;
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
    free(output->buffer);
    *output = (Output){0};
    return ok;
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
