/* Bytes that lie in memory, or stay in a file until they are needed. */
#pragma once

#include "base/output.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A file that blobs point into. It lives as long as any of them. */
typedef struct BlobFile BlobFile;

/* Opened again for each use, so that any number of input files can be held. */
BlobFile *blob_file_named(const char *path);
/* Takes over the descriptor. A scratch file gives back a blob's space when the blob is freed. */
BlobFile *blob_file_adopt(int descriptor, bool scratch);
void blob_file_release(BlobFile *file);

typedef struct {
    size_t size;
    uint8_t *bytes; /* owned, or NULL for a blob in a file */
    BlobFile *file;
    int64_t offset;
    bool paged; /* the bytes are from pages_allocate() */
} Blob;

Blob blob_in_file(BlobFile *file, int64_t offset, size_t size);
void blob_free(Blob *blob);

/* Gives the bytes, to be returned with blob_unmap(), or NULL. Any thread may call these. */
const uint8_t *blob_map(const Blob *blob);
void blob_unmap(const Blob *blob, const uint8_t *bytes);
bool blob_write(const Blob *blob, Output *output);
