/* Whole files to read. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    const uint8_t *bytes;
    size_t size;
} MappedFile;

/* Maps a regular file into memory, where only the parts that are used get read. */
bool file_map(const char *path, MappedFile *file);
/* Safe on a zeroed one. */
void file_unmap(MappedFile *file);

/* Notes a file that the tool will write, if it exists. NULL and "-" mean standard output. */
void inputs_avoid(const char *output);
/* Fails if the path, or standard input for "-", is such a file. */
bool input_is_no_output(const char *path);

/* Of the mark that Windows puts before UTF-8 text; 0 if there is none. */
size_t byte_order_mark_length(const void *text, size_t size);

bool is_file(const char *path);
bool is_folder(const char *path);
/* The length of a path without its extension. */
int stem_length(const char *path);
