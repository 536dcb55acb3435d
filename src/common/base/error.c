#include "base/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static _Thread_local char message[ERROR_SIZE];

/* The arguments and the cause may point into the old message. */
__attribute__((format(printf, 2, 0))) static void compose(const char *cause, const char *format,
                                                          va_list arguments)
{
    char text[ERROR_SIZE];
    int length = vsnprintf(text, sizeof text, format, arguments);
    if (cause && length >= 0 && length < ERROR_SIZE - 2)
        snprintf(text + length, sizeof text - length, ": %.*s", ERROR_SIZE - 3 - length, cause);
    memcpy(message, text, sizeof message);
}

void error_set(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    compose(NULL, format, arguments);
    va_end(arguments);
}

void error_set_errno(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    compose(strerror(errno), format, arguments);
    va_end(arguments);
}

void error_prefix(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    compose(message, format, arguments);
    va_end(arguments);
}

const char *error_message(void)
{
    return message;
}
