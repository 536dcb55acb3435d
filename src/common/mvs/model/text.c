#include "mvs/model/text.h"

#include "base/input.h"
#include "base/memory.h"

#include <ctype.h>
#include <string.h>

#define UTF16_MARK "\xff\xfe"

bool text_open(Text *text, const char *folder, const char *name)
{
    *text = (Text){.path = name ? format_text("%s/%s", folder, name) : format_text("%s", folder),
                   .at = ""};
    if (!input_is_no_output(text->path))
        return false;
    text->file = fopen(text->path, "re");
    return text->file || fail_errno("cannot read %s", text->path);
}

bool text_close(Text *text, bool ok)
{
    if (text->file && ferror(text->file))
        ok = fail_errno("cannot read %s", text->path);
    else if (text->wide)
        ok = fail("%s is in UTF-16: save it as UTF-8", text->path);
    else if (text->file && !ok && text->line_number == 0)
        error_prefix("%s is empty", text->path);
    else if (text->file && !ok)
        error_prefix("%s, line %ld", text->path, text->line_number);
    if (text->file)
        fclose(text->file);
    free(text->path);
    free(text->buffer);
    *text = (Text){0};
    return ok;
}

static void skip_blanks(Text *text)
{
    while (isspace((unsigned char)*text->at))
        text->at++;
}

/* A line ends with LF, CRLF or CR. NULL at the end of the file. */
static char *take_line(Text *text)
{
    if (!text->unread || !*text->unread) {
        if (getline(&text->buffer, &text->capacity, text->file) < 0)
            return NULL;
        text->unread = text->buffer;
    }
    char *line = text->unread, *end = line + strcspn(line, "\r\n");
    text->unread = end + strspn(end, "\r\n");
    while (end > line && isspace((unsigned char)end[-1]))
        end--;
    *end = '\0';
    return line;
}

bool text_next_line(Text *text)
{
    while ((text->at = take_line(text))) {
        if (text->line_number++ == 0) {
            text->wide = text->at[0] == UTF16_MARK[0] && text->at[1] == UTF16_MARK[1];
            text->at += byte_order_mark_length(text->at, strlen(text->at));
        }
        skip_blanks(text);
        if (*text->at && *text->at != '#')
            return true;
    }
    text->at = "";
    return false;
}

bool text_has_more(Text *text)
{
    return *text->at || text_next_line(text);
}

const char *text_word(Text *text)
{
    char *word = text->at;
    text->at += strcspn(word, TEXT_BLANKS);
    if (*text->at)
        *text->at++ = '\0';
    skip_blanks(text);
    return word;
}

/* Accepts a number that ended at `end` if that is the end of a word. */
static bool finish_number(Text *text, char *end, const char *kind)
{
    if (!*text->at)
        return fail("a number is missing at the end of the line");
    if (end == text->at || (*end && !isspace((unsigned char)*end)))
        return fail("'%.40s' is not a %s", text_word(text), kind);
    text->at = end;
    skip_blanks(text);
    return true;
}

bool text_integer(Text *text, int64_t *value)
{
    char *end;
    *value = strtoll(text->at, &end, 10);
    return finish_number(text, end, "whole number");
}

bool text_numbers(Text *text, double *values, int count)
{
    for (int i = 0; i < count; i++) {
        char *end;
        values[i] = strtod(text->at, &end);
        if (!finish_number(text, end, "number"))
            return false;
    }
    return true;
}
