/* Errors. A function that can fail returns false, or NULL, and leaves a message for its thread. */
#pragma once

#include <stdbool.h>

enum { ERROR_SIZE = 2048 };

#define PRINTF_LIKE __attribute__((format(printf, 1, 2)))

PRINTF_LIKE void error_set(const char *format, ...);
PRINTF_LIKE void error_set_errno(const char *format, ...);
PRINTF_LIKE void error_prefix(const char *format, ...);
const char *error_message(void);

/* Each gives false: `return fail("%s is empty", path);` */
#define fail(...) (error_set(__VA_ARGS__), failure())
/* Appends the system's reason. */
#define fail_errno(...) (error_set_errno(__VA_ARGS__), failure())
/* Puts a place, such as a file's name, before the message that a callee left. */
#define fail_in(...) (error_prefix(__VA_ARGS__), failure())

static inline bool failure(void)
{
    return false;
}
