#include "vseg/ensemble/overrides.h"

#include "base/memory.h"
#include "base/options.h"

#include <string.h>

#define LARGEST_WEIGHT 1e6

static bool parse_weight(const char *text, double *weight)
{
    return (parse_numbers(text, 1, weight) && *weight >= 0 && *weight <= LARGEST_WEIGHT) ||
           fail("'%s' is not a number from 0 to %.0f", text, LARGEST_WEIGHT);
}

static bool parse_named(char *item, const char *const *names, double *weights)
{
    char *name = strsep(&item, "=");
    double weight;
    if (!item)
        return fail("'%s' is not NAME=NUMBER", name);
    if (!parse_weight(item, &weight))
        return false;
    name += strspn(name, " ");
    int index = names ? find_word(names, name) : -1;
    if (index >= 0)
        weights[index] = weight;
    return !names || index >= 0 || fail("there is no '%s' to weigh", name);
}

bool parse_weights(const char *text, const char *const *names, double *weights)
{
    char *copy = format_text("%s", text), *rest = copy;
    bool ok = true, named = strchr(text, '=');
    int wanted = 0, given = 0;
    double weight = 0;
    while (names && names[wanted])
        wanted++;
    for (char *item; ok && (item = strsep(&rest, ",")); given++) {
        ok = named ? parse_named(item, names, weights) : parse_weight(item, &weight);
        for (int i = given; !named && i < wanted; i++)
            weights[i] = weight;
    }
    free(copy);
    return ok && (named || !names || given == 1 || given == wanted ||
                  fail("%d numbers are given, and 1 or %d are needed", given, wanted));
}
