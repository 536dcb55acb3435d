#include "vseg/learn/model.h"

#include "base/input.h"
#include "base/memory.h"
#include "vseg/folder.h"

#include <jansson.h>
#include <string.h>

#define FORMAT "stereopipe-video-model"
#define LARGEST_NUMBER 1e6
#define LARGEST_LOGARITHM 20

extern const char built_in_model[];
__asm__(".pushsection .rodata\n"
        "built_in_model: .incbin \"src/common/vseg/learn/default-model.json\"\n"
        ".byte 0\n"
        ".popsection");

/* A flat list of numbers in the file. */
typedef struct {
    const char *key;
    double *values;
    int count;
    double low, high;
} List;

enum { LISTS = 8 };

static void describe_lists(Regressor *r, List lists[LISTS])
{
    const double most = LARGEST_NUMBER, log_most = LARGEST_LOGARITHM;
    int count = parameter_count(r->members);
    const List all[LISTS] = {
        {"fixed", r->fixed.value, count, -log_most, log_most},
        {"low", r->low.value, count, -log_most, log_most},
        {"high", r->high.value, count, -log_most, log_most},
        {"mean", r->mean, FEATURES, -most, most},
        {"scale", r->scale, FEATURES, 1 / most, most},
        {"reach", &r->reach, 1, 0, most},
        {"axes", (double *)r->axes, COMPONENTS * FEATURES, -most, most},
        {"matrices", (double *)r->matrices, count * TERMS * TERMS, -most, most},
    };
    memcpy(lists, all, sizeof all);
}

static bool parse_list(const json_t *root, List list)
{
    const json_t *array = json_object_get(root, list.key);
    if (json_array_size(array) != (size_t)list.count)
        return fail("'%s' must be a list of %d numbers", list.key, list.count);
    for (int i = 0; i < list.count; i++) {
        list.values[i] = json_number_value(json_array_get(array, i));
        if (!json_is_number(json_array_get(array, i)) || list.values[i] < list.low ||
            list.values[i] > list.high)
            return fail("'%s' must hold numbers from %g to %g", list.key, list.low, list.high);
    }
    return true;
}

static bool parse_header(const json_t *root, Model *model)
{
    const char *format = json_string_value(json_object_get(root, "format"));
    json_int_t version = json_integer_value(json_object_get(root, "version"));
    const json_t *members = json_object_get(root, "members");
    if (!format || strcmp(format, FORMAT) != 0 || version < 1)
        return fail("not a model from vseg-learn");
    if (version > MODEL_VERSION)
        return fail("the model has format version %lld, and this release reads up to %d: upgrade "
                    "stereopipe",
                    (long long)version, MODEL_VERSION);
    if (json_array_size(members) < 1 || json_array_size(members) > MAX_MEMBERS)
        return fail("'members' must be a list of 1 to %d names", MAX_MEMBERS);
    for (size_t k = 0; k < json_array_size(members); k++) {
        const char *name = json_string_value(json_array_get(members, k));
        if (!name)
            return fail("'members' must hold names");
        text_list_add(&model->members, format_text("%s", name));
    }
    model->regressor.members = model->members.count;
    return true;
}

bool weights_model_parse(const char *text, size_t size, Model *model)
{
    *model = (Model){0};
    if (size > MODEL_MAX_BYTES)
        return fail("not a model from vseg-learn: it is over %d bytes", MODEL_MAX_BYTES);
    size_t mark = size >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    json_error_t error;
    json_t *root = json_loadb(text + mark, size - mark, JSON_REJECT_DUPLICATES, &error);
    bool ok = root ? parse_header(root, model)
                   : fail("not a model from vseg-learn: line %d: %s", error.line, error.text);
    List lists[LISTS];
    describe_lists(&model->regressor, lists);
    for (int i = 0; ok && i < LISTS; i++)
        ok = parse_list(root, lists[i]);
    json_decref(root);
    if (!ok)
        weights_model_free(model);
    return ok;
}

bool weights_model_read(const char *path, Model *model)
{
    if (!path)
        return weights_model_parse(built_in_model, strlen(built_in_model), model);
    if (!input_is_no_output(path))
        return false;
    FILE *file = fopen(path, "rb");
    if (!file)
        return fail_errno("cannot read %s", path);
    char *text = allocate(MODEL_MAX_BYTES + 1, 1);
    size_t size = fread(text, 1, MODEL_MAX_BYTES + 1, file);
    bool ok = ferror(file) ? fail_errno("cannot read %s", path)
                           : weights_model_parse(text, size, model) || fail_in("%s", path);
    fclose(file);
    free(text);
    return ok;
}

/* One key to a line. */
static void write_entry(const char *key, json_t *value, bool first, FILE *file)
{
    fprintf(file, "%s\n  \"%s\": ", first ? "{" : ",", key);
    json_dumpf(value, file, JSON_ENCODE_ANY | JSON_REAL_PRECISION(6));
    json_decref(value);
}

bool weights_model_write(const Model *model, const char *note, FILE *file)
{
    json_t *text = json_string(note);
    if (!text)
        return fail("the note is not UTF-8");
    json_t *members = allocated(json_array());
    for (int k = 0; k < model->members.count; k++)
        json_array_append_new(members, json_string(model->members.items[k]));
    write_entry("format", json_string(FORMAT), true, file);
    write_entry("version", json_integer(MODEL_VERSION), false, file);
    write_entry("note", text, false, file);
    write_entry("members", members, false, file);
    Regressor regressor = model->regressor;
    List lists[LISTS];
    describe_lists(&regressor, lists);
    for (const List *list = lists; list < lists + LISTS; list++) {
        json_t *array = allocated(json_array());
        for (int i = 0; i < list->count; i++)
            json_array_append_new(array, json_real(list->values[i]));
        write_entry(list->key, array, false, file);
    }
    fputs("\n}\n", file);
    return true;
}

void weights_model_free(Model *model)
{
    text_list_free(&model->members);
}
