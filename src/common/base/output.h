/* Files that a tool writes. A file gets its name only once it is whole. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

typedef struct {
    FILE *file;
    char *name;      /* for messages */
    char *path;      /* the final name; NULL for a pipe or device */
    char *temporary; /* the name until then, if it has one */
    char *buffer;
} Output;

/* NULL and "-" mean standard output. A terminal is refused, for the data are binary. */
bool output_open(Output *output, const char *path);
/* The same for text, which may go to a terminal. */
bool output_open_text(Output *output, const char *path);
/* An unlinked file in TMPDIR, which may also be read. */
bool output_open_scratch(Output *output);
bool output_write(Output *output, const void *bytes, size_t size);
bool output_flush(Output *output);
/* Keeps the file if `ok` and it was written in full, else removes it. Gives whether it was kept,
 * and leaves an earlier error's message in place. Safe on a zeroed or unopened output. */
bool output_close(Output *output, bool ok);

/* For a signal handler. */
void output_remove_unfinished(void);

/* Makes the folders that lead to a file. */
bool make_parent_folders(const char *path);
/* An unlinked file in TMPDIR, or -1. */
int open_scratch_file(void);
