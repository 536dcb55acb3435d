/* The bytes of one input, a pipe or a file, read through a small buffer. */
#pragma once

#include "stream/blob.h"

enum { INPUT_BUFFER = 1 << 14 };

/* Where a pipe's large values wait: an unlinked file, made when it is first needed. */
typedef struct {
    BlobFile *file;
    int descriptor;
    int64_t size;
} Spool;

typedef struct {
    const char *name;
    int descriptor;
    BlobFile *file; /* for a regular file, whose large values are left in place */
    int64_t file_size;
    int64_t position;  /* of the next byte to hand out */
    size_t start, end; /* what the buffer holds */
    uint8_t buffer[INPUT_BUFFER];
} Input;

/* "-" is standard input. A terminal is refused. */
bool input_open(Input *input, const char *path);
void input_close(Input *input);

/* Gives the next byte without taking it, or -1 at the end. */
bool input_peek(Input *input, int *byte);
/* These fail if the input ends first. */
bool input_read(Input *input, void *bytes, size_t size);
/* Without a spool, a pipe's blob goes to memory. */
bool input_read_blob(Input *input, size_t size, Spool *spool, Blob *blob);
