#include "base/draft.h"

#include "base/memory.h"

enum { COPY_BYTES = 1 << 20 };

static Output *place_of(Draft *draft)
{
    return draft->scratch.file ? &draft->scratch : draft->output;
}

static bool seek(Output *output, size_t offset)
{
    return fseek(output->file, (long)offset, SEEK_SET) == 0 ||
           fail_errno("cannot write %s", output->name);
}

bool draft_open(Draft *draft, Output *output, size_t header_size)
{
    *draft = (Draft){output, .header_size = header_size};
    return (output->path || output_open_scratch(&draft->scratch)) &&
           seek(place_of(draft), header_size);
}

bool draft_write(Draft *draft, const void *bytes, size_t size)
{
    return output_write(place_of(draft), bytes, size);
}

static bool copy_scratch(Draft *draft)
{
    char *buffer = allocate_pixels(COPY_BYTES, 1);
    bool ok = seek(&draft->scratch, 0);
    for (size_t size; ok && (size = fread(buffer, 1, COPY_BYTES, draft->scratch.file)) > 0;)
        ok = output_write(draft->output, buffer, size);
    free(buffer);
    return ok && (!ferror(draft->scratch.file) || fail_errno("cannot read a temporary file"));
}

bool draft_finish(Draft *draft, const void *header)
{
    return seek(place_of(draft), 0) && draft_write(draft, header, draft->header_size) &&
           (!draft->scratch.file || copy_scratch(draft)) && output_flush(draft->output);
}

void draft_close(Draft *draft)
{
    output_close(&draft->scratch, false);
}
