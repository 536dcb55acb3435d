#include "mvs/export/names.h"

#include "base/input.h"
#include "base/memory.h"

#include <string.h>

typedef struct {
    const char *text;
    int length, view;
} Claim;

static bool stays_inside(const char *name)
{
    for (const char *part = name;; part += strcspn(part, "/") + 1) {
        size_t length = strcspn(part, "/");
        if (length == 0 || (length == 2 && strncmp(part, "..", 2) == 0))
            return false;
        if (!part[length])
            return true;
    }
}

static int compare_claims(const void *a, const void *b)
{
    const Claim *first = a, *second = b;
    return first->length != second->length ? first->length - second->length
                                           : memcmp(first->text, second->text, first->length);
}

/* Each view claims its name and its stem. It keeps the stem only if no other view claims that. */
bool plan_file_names(const Scene *scene, int **lengths)
{
    Claim *claims = allocate(2 * (size_t)scene->count, sizeof *claims);
    int count = 0;
    bool ok = true;
    *lengths = allocate(scene->count, sizeof **lengths);
    for (int i = 0; ok && i < scene->count; i++) {
        const char *name = scene->names[i];
        (*lengths)[i] = stem_length(name);
        claims[count++] = (Claim){name, (int)strlen(name), i};
        if (name[stem_length(name)])
            claims[count++] = (Claim){name, stem_length(name), i};
        ok = stays_inside(name) || fail("the name '%s' leads outside the output folder", name);
    }
    qsort(claims, count, sizeof *claims, compare_claims);
    for (const Claim *c = claims + 1; ok && c < claims + count; c++) {
        if (compare_claims(c - 1, c) != 0)
            continue;
        ok = strcmp(c[-1].text, c->text) != 0 || fail("two views are named %s", c->text);
        for (const Claim *loser = c - 1; loser <= c; loser++)
            if (loser->text[loser->length])
                (*lengths)[loser->view] = (int)strlen(loser->text);
    }
    free(claims);
    return ok;
}
