/* patch-match.cfg: a line with an image's name, then a line with its sources. `__auto__` and
 * `__all__` leave the choice to mvs-select, as does leaving an image out. */
#include "base/error.h"
#include "mvs/model/readers.h"
#include "mvs/model/text.h"

#include <ctype.h>
#include <string.h>

static bool find_listed(const Model *model, char *name, int *photo)
{
    name += strspn(name, TEXT_BLANKS);
    for (size_t length = strlen(name); length && isspace((unsigned char)name[length - 1]);)
        name[--length] = '\0';
    *photo = model_find_photo(model, name);
    return *photo >= 0 || fail("the model has no image named %s", name);
}

static bool read_entry(Text *text, Model *model)
{
    int photo, source;
    if (!find_listed(model, text->at, &photo))
        return false;
    if (!text_next_line(text))
        return fail("the sources of %s are missing", model->photos[photo].name);
    if (strncasecmp(text->at, "__auto__", 8) == 0 || strcasecmp(text->at, "__all__") == 0)
        return true;
    for (char *rest, *name = strtok_r(text->at, ",;", &rest); name;
         name = strtok_r(NULL, ",;", &rest)) {
        if (!find_listed(model, name, &source))
            return false;
        model_add_source(model, photo, source);
    }
    return true;
}

bool read_patch_match_config(const char *path, Model *model)
{
    Text text;
    bool ok = text_open(&text, path, NULL);
    while (ok && text_next_line(&text))
        ok = read_entry(&text, model);
    return text_close(&text, ok);
}
