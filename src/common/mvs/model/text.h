/* Text files of words and numbers, as any system or editor saves them. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#define TEXT_BLANKS " \t\r\n\v\f"

typedef struct {
    FILE *file;
    char *path;
    long line_number;
    bool wide; /* it is UTF-16, which is refused */
    char *buffer, *unread;
    size_t capacity;
    char *at; /* the rest of the line, without blanks at either end */
} Text;

/* `name` may be NULL if `folder` is the whole path. Close the text even if this fails. */
bool text_open(Text *text, const char *folder, const char *name);
/* Puts the file and line before the error unless `ok`, and fails if the file could not be read. */
bool text_close(Text *text, bool ok);

/* Moves to the next line that is neither blank nor a comment; false at the end. */
bool text_next_line(Text *text);
/* The same, but only if nothing is left of this line. */
bool text_has_more(Text *text);

/* Each takes the line's next word. */
const char *text_word(Text *text);
bool text_integer(Text *text, int64_t *value);
bool text_numbers(Text *text, double *values, int count);
