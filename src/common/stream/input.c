#include "stream/input.h"

#include "base/input.h"
#include "base/linear.h"
#include "base/memory.h"
#include "base/output.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { SPOOL_CHUNK = 1 << 18, SPOOL_ALIGNMENT = 4096 };

bool input_open(Input *input, const char *path)
{
    struct stat status;
    bool standard = strcmp(path, "-") == 0;
    *input = (Input){.name = standard ? "standard input" : path};
    input->descriptor = standard ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
    if (input->descriptor < 0 || fstat(input->descriptor, &status) != 0)
        return fail_errno("cannot open");
    if (isatty(input->descriptor))
        return fail("it is a terminal: name a stream, or pipe one in");
    if (S_ISREG(status.st_mode)) {
        input->file = standard ? blob_file_adopt(dup(STDIN_FILENO), false) : blob_file_named(path);
        input->file_size = status.st_size;
        input->position = lseek(input->descriptor, 0, SEEK_CUR);
    }
    return input_is_no_output(path);
}

void input_close(Input *input)
{
    if (input->name && input->descriptor >= 0)
        close(input->descriptor);
    blob_file_release(input->file);
    input->file = NULL;
    input->name = NULL;
}

static bool fail_short(void)
{
    return fail("the stream ends in the middle of a record");
}

bool input_peek(Input *input, int *byte)
{
    if (input->start == input->end) {
        ssize_t count = read(input->descriptor, input->buffer, sizeof input->buffer);
        if (count < 0)
            return fail_errno("cannot read");
        input->start = 0;
        input->end = count;
    }
    *byte = input->start < input->end ? input->buffer[input->start] : -1;
    return true;
}

/* Takes at least one byte, and at most `size`. */
static bool read_some(Input *input, uint8_t *bytes, size_t size, size_t *count)
{
    int next;
    if (input->start == input->end && size >= INPUT_BUFFER) {
        ssize_t result = read(input->descriptor, bytes, size);
        if (result < 0)
            return fail_errno("cannot read");
        *count = result;
    } else if (input_peek(input, &next)) {
        *count = MIN(size, input->end - input->start);
        memcpy(bytes, input->buffer + input->start, *count);
        input->start += *count;
    } else {
        return false;
    }
    input->position += (int64_t)*count;
    return *count > 0 || fail_short();
}

bool input_read(Input *input, void *bytes, size_t size)
{
    for (size_t done = 0, count = 0; done < size; done += count)
        if (!read_some(input, (uint8_t *)bytes + done, size - done, &count))
            return false;
    return true;
}

static bool skip_blob(Input *input, size_t size, Blob *blob)
{
    if (input->position + (int64_t)size > input->file_size)
        return fail_short();
    *blob = blob_in_file(input->file, input->position, size);
    input->position += (int64_t)size;
    input->start = input->end = 0;
    return lseek(input->descriptor, input->position, SEEK_SET) >= 0 || fail_errno("cannot seek");
}

static bool append_to_spool(Spool *spool, const uint8_t *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t count = pwrite(spool->descriptor, bytes + done, size - done, spool->size);
        if (count < 0)
            return fail_errno("cannot write a temporary file (see TMPDIR)");
        done += count;
        spool->size += count;
    }
    return true;
}

static bool spool_blob(Input *input, size_t size, Spool *spool, Blob *blob)
{
    if (!spool->file) {
        if ((spool->descriptor = open_scratch_file()) < 0)
            return false;
        spool->file = blob_file_adopt(spool->descriptor, true);
    }
    spool->size = roundup(spool->size, SPOOL_ALIGNMENT);
    *blob = blob_in_file(spool->file, spool->size, size);
    uint8_t *chunk = allocate_pixels(SPOOL_CHUNK, 1);
    bool ok = true;
    for (size_t done = 0, count = 0; ok && done < size; done += count)
        ok = read_some(input, chunk, MIN(size - done, SPOOL_CHUNK), &count) &&
             append_to_spool(spool, chunk, count);
    free(chunk);
    return ok;
}

bool input_read_blob(Input *input, size_t size, Spool *spool, Blob *blob)
{
    bool ok;
    *blob = (Blob){0};
    if (size > 0 && input->file) {
        ok = skip_blob(input, size, blob);
    } else if (size > 0 && spool) {
        ok = spool_blob(input, size, spool, blob);
    } else {
        *blob = (Blob){.size = size, .bytes = allocate_pixels(size, 1)};
        ok = input_read(input, blob->bytes, size);
    }
    if (!ok)
        blob_free(blob);
    return ok;
}
