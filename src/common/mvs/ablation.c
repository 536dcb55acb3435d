#include "mvs/ablation.h"

#include "base/memory.h"
#include "base/options.h"

#include <string.h>

static const char *const names[] = {"normals",   "priors",    "temporal",
                                    "bilateral", "geometric", NULL};

bool ablations_parse(const char *text, unsigned *without)
{
    char *words = format_text("%s", text), *rest = words;
    int part = 0;
    for (char *word; part >= 0 && (word = strsep(&rest, ", "));)
        if (*word && (part = find_word(names, word)) >= 0)
            *without |= 1U << part;
    free(words);
    return part >= 0 ||
           fail("'%s' is not a list of normals, priors, temporal, bilateral and geometric", text);
}

char *ablations_format(unsigned without)
{
    char text[64] = "";
    for (int part = 0; names[part]; part++)
        if (without & 1U << part)
            snprintf(text + strlen(text), sizeof text - strlen(text), "%s%s", *text ? "," : "",
                     names[part]);
    return format_text("%s", text);
}
