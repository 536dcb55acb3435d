#include "base/input.h"

#include "base/error.h"

#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_OUTPUTS = 4 };

static struct stat outputs[MAX_OUTPUTS];
static int output_count;

static bool identify(const char *path, int standard_stream, struct stat *status)
{
    int result = strcmp(path, "-") == 0 ? fstat(standard_stream, status) : stat(path, status);
    return result == 0 && S_ISREG(status->st_mode);
}

void inputs_avoid(const char *output)
{
    if (output_count < MAX_OUTPUTS)
        output_count += identify(output ? output : "-", STDOUT_FILENO, &outputs[output_count]);
}

bool input_is_no_output(const char *path)
{
    struct stat input;
    for (int i = 0; i < output_count && identify(path, STDIN_FILENO, &input); i++)
        if (input.st_dev == outputs[i].st_dev && input.st_ino == outputs[i].st_ino)
            return fail("%s is both an input and the output",
                        strcmp(path, "-") ? path : "one file");
    return true;
}

static bool map_descriptor(int descriptor, const char *path, MappedFile *file)
{
    struct stat status;
    if (fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode))
        return fail("%s is not a regular file", path);
    void *bytes =
        status.st_size ? mmap(NULL, status.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0) : "";
    if (bytes == MAP_FAILED)
        return fail_errno("cannot read %s", path);
    *file = (MappedFile){bytes, status.st_size};
    return true;
}

bool file_map(const char *path, MappedFile *file)
{
    *file = (MappedFile){0};
    if (!input_is_no_output(path))
        return false;
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0)
        return fail_errno("cannot read %s", path);
    bool ok = map_descriptor(descriptor, path, file);
    close(descriptor);
    return ok;
}

void file_unmap(MappedFile *file)
{
    if (file->size)
        munmap((void *)file->bytes, file->size);
    *file = (MappedFile){0};
}

size_t byte_order_mark_length(const void *text, size_t size)
{
    return size >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
}

bool is_file(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

bool is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

int stem_length(const char *path)
{
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    const char *dot = strrchr(name, '.');
    return (int)(dot && dot > name ? (size_t)(dot - path) : strlen(path));
}
