#include "stream/blob.h"

#include "base/memory.h"
#include "base/pages.h"

#include <fcntl.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PIECE_BYTES = 1 << 20 };

struct BlobFile {
    char *path; /* NULL where the descriptor is kept open */
    int descriptor;
    bool scratch;
    atomic_int users;
};

BlobFile *blob_file_adopt(int descriptor, bool scratch)
{
    BlobFile *file = allocate(1, sizeof *file);
    file->descriptor = descriptor;
    file->scratch = scratch;
    atomic_init(&file->users, 1);
    return file;
}

BlobFile *blob_file_named(const char *path)
{
    BlobFile *file = blob_file_adopt(-1, false);
    file->path = format_text("%s", path);
    return file;
}

void blob_file_release(BlobFile *file)
{
    if (!file || --file->users > 0)
        return;
    if (!file->path)
        close(file->descriptor);
    free(file->path);
    free(file);
}

Blob blob_in_file(BlobFile *file, int64_t offset, size_t size)
{
    file->users++;
    return (Blob){.size = size, .file = file, .offset = offset};
}

void blob_free(Blob *blob)
{
    if (blob->file && blob->file->scratch)
        fallocate(blob->file->descriptor, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, blob->offset,
                  (off_t)blob->size);
    blob_file_release(blob->file);
    (blob->paged ? pages_release : free)(blob->bytes);
    *blob = (Blob){0};
}

static size_t offset_in_page(const Blob *blob)
{
    return blob->offset % sysconf(_SC_PAGESIZE);
}

static const uint8_t *map_from(int descriptor, const Blob *blob)
{
    struct stat status;
    size_t lead = offset_in_page(blob);
    if (fstat(descriptor, &status) == 0 && status.st_size < blob->offset + (off_t)blob->size) {
        error_set("the file shrank while it was in use");
        return NULL;
    }
    uint8_t *pages = mmap(NULL, lead + blob->size, PROT_READ, MAP_SHARED, descriptor,
                          blob->offset - (off_t)lead);
    if (pages != MAP_FAILED)
        return pages + lead;
    error_set_errno("cannot read a raster");
    return NULL;
}

const uint8_t *blob_map(const Blob *blob)
{
    if (!blob->file)
        return blob->bytes;
    if (!blob->file->path)
        return map_from(blob->file->descriptor, blob);
    int descriptor = open(blob->file->path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        error_set_errno("cannot open %s again", blob->file->path);
        return NULL;
    }
    const uint8_t *bytes = map_from(descriptor, blob);
    close(descriptor);
    return bytes;
}

void blob_unmap(const Blob *blob, const uint8_t *bytes)
{
    if (blob->file && bytes)
        munmap((void *)(bytes - offset_in_page(blob)), offset_in_page(blob) + blob->size);
}

/* In pieces, for all that is mapped counts as memory in use. */
bool blob_write(const Blob *blob, Output *output)
{
    if (!blob->file)
        return output_write(output, blob->bytes, blob->size);
    bool ok = true;
    for (size_t done = 0; ok && done < blob->size; done += PIECE_BYTES) {
        Blob piece = {MIN(blob->size - done, PIECE_BYTES), .file = blob->file,
                      .offset = blob->offset + (int64_t)done};
        const uint8_t *bytes = blob_map(&piece);
        ok = bytes && output_write(output, bytes, piece.size);
        blob_unmap(&piece, bytes);
    }
    return ok;
}
