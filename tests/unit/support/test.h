/* cmocka, with the headers that it needs first, and a few helpers. */
#pragma once

#include "base/error.h"
#include "base/memory.h"
#include "base/random.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#undef fail /* cmocka has its own */
#include <cmocka.h>

#define TEST(name) static void name(void **state __attribute__((unused)))

#define assert_near(actual, expected, tolerance)                             \
    do {                                                                     \
        double actual_ = (actual), expected_ = (expected);                   \
        if (!(fabs(actual_ - expected_) <= (tolerance)))                     \
            fail_msg("%s is %.10g, not %.10g", #actual, actual_, expected_); \
    } while (0)

/* For the library's functions, which leave a message when they fail. */
#define assert_ok(call)                                 \
    do {                                                \
        if (!(call))                                    \
            fail_msg("%s: %s", #call, error_message()); \
    } while (0)

#define assert_fails(call, words)                                       \
    do {                                                                \
        assert_false(call);                                             \
        if (!strstr(error_message(), words))                            \
            fail_msg("'%s' does not say '%s'", error_message(), words); \
    } while (0)

/* A file's path in a folder that is removed when the program ends. It lasts for 16 calls. */
const char *scratch_path(const char *name);
/* Gives the path. */
const char *scratch_write(const char *name, const void *bytes, size_t size);
