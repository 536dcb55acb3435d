#include "stream/describe.h"

#include "base/memory.h"

#include <ctype.h>
#include <jansson.h>
#include <limits.h>
#include <msgpack.h>
#include <string.h>

#define ROW_FORMAT "%-12s %6s  %-10s  %-20s %9s "

/* Binary values that do not begin as a TIFF does are the user's own. */
static bool is_raster(const Field *field)
{
    Blob value = field_value(field);
    const uint8_t *bytes = field->binary && value.size > 4 ? blob_map(&value) : NULL;
    bool tiff = bytes && (memcmp(bytes, "II", 2) == 0 || memcmp(bytes, "MM", 2) == 0);
    blob_unmap(&value, bytes);
    return tiff;
}

static char *printable_text(const Record *record, const char *key)
{
    char *text;
    if (!record_get_text(record, key, &text))
        return format_text("-");
    for (char *c = text; *c; c++)
        *c = iscntrl((unsigned char)*c) ? '?' : *c;
    return text;
}

void describe_heading(FILE *file)
{
    fprintf(file, ROW_FORMAT " %s\n", "TYPE", "INDEX", "STAGE", "NAME", "BYTES", "RASTERS");
}

bool describe_as_row(const Record *record, FILE *file)
{
    char *texts[] = {printable_text(record, "type"), printable_text(record, "stage"),
                     printable_text(record, "name")};
    char index[16] = "-", bytes[24];
    size_t size = 0;
    int number;
    if (record_get_int(record, "index", 0, INT_MAX, &number))
        snprintf(index, sizeof index, "%d", number);
    for (const Field *field = NULL; (field = record_next(record, field));)
        size += field_value(field).size;
    snprintf(bytes, sizeof bytes, "%zu", size);
    fprintf(file, ROW_FORMAT, texts[0], index, texts[1], texts[2], bytes);
    for (int i = 0; i < COUNT_OF(texts); i++)
        free(texts[i]);
    for (const Field *field = NULL; (field = record_next(record, field));) {
        Raster shape;
        if (!is_raster(field))
            continue;
        if (!record_get_shape(record, field->key, &shape))
            return false;
        fputc(' ', file);
        for (const char *c = field->key; *c; c++)
            fputc(iscntrl((unsigned char)*c) ? '?' : *c, file);
        fprintf(file, ":%dx%d", shape.width, shape.height);
    }
    fputc('\n', file);
    return true;
}

/* JSON holds only UTF-8, so in other text each byte past ASCII becomes a question mark. */
static json_t *json_of_text(const char *text, size_t size)
{
    json_t *json = json_stringn(size ? text : "", size);
    if (json)
        return json;
    char *ascii = allocate(size, 1);
    for (size_t i = 0; i < size; i++)
        ascii[i] = isascii(text[i]) ? text[i] : '?';
    json = json_stringn(ascii, size);
    free(ascii);
    return json;
}

/* Takes over the key and the value. A key that is not text is spelt as JSON. */
static void add_member(json_t *object, json_t *key, json_t *value)
{
    char *spelt = json_is_string(key) ? NULL : json_dumps(key, JSON_ENCODE_ANY);
    json_object_set_new(object, spelt ? spelt : json_string_value(key), value);
    free(spelt);
    json_decref(key);
}

static json_t *json_of_object(msgpack_object object)
{
    json_t *json;
    switch (object.type) {
    case MSGPACK_OBJECT_BOOLEAN:
        return json_boolean(object.via.boolean);
    case MSGPACK_OBJECT_POSITIVE_INTEGER:
        return object.via.i64 < 0 ? json_real((double)object.via.u64)
                                  : json_integer(object.via.i64);
    case MSGPACK_OBJECT_NEGATIVE_INTEGER:
        return json_integer(object.via.i64);
    case MSGPACK_OBJECT_FLOAT32:
    case MSGPACK_OBJECT_FLOAT64:
        return (json = json_real(object.via.f64)) ? json : json_null();
    case MSGPACK_OBJECT_STR:
        return json_of_text(object.via.str.ptr, object.via.str.size);
    case MSGPACK_OBJECT_ARRAY:
        json = json_array();
        for (uint32_t i = 0; i < object.via.array.size; i++)
            json_array_append_new(json, json_of_object(object.via.array.ptr[i]));
        return json;
    case MSGPACK_OBJECT_MAP:
        json = json_object();
        for (uint32_t i = 0; i < object.via.map.size; i++)
            add_member(json, json_of_object(object.via.map.ptr[i].key),
                       json_of_object(object.via.map.ptr[i].val));
        return json;
    default:
        return json_null();
    }
}

/* NULL for a damaged raster. */
static json_t *json_of_field(const Record *record, const Field *field)
{
    json_int_t size = (json_int_t)field_value(field).size;
    Raster shape;
    if (is_raster(field))
        return record_get_shape(record, field->key, &shape)
                   ? json_pack("{sisisisssI}", "width", shape.width, "height", shape.height,
                               "channels", shape.channels, "type", sample_name(shape.type), "bytes",
                               size)
                   : NULL;
    if (field->binary)
        return json_pack("{sI}", "bytes", size);
    msgpack_unpacked value;
    msgpack_unpacked_init(&value);
    msgpack_unpack_next(&value, (const char *)field_value(field).bytes, field->value_size, NULL);
    json_t *json = json_of_object(value.data);
    msgpack_unpacked_destroy(&value);
    return json;
}

bool describe_as_json(const Record *record, FILE *file)
{
    json_t *object = json_object(), *value = object;
    for (const Field *f = NULL; value && (f = record_next(record, f));)
        if ((value = json_of_field(record, f)))
            add_member(object, json_of_text(f->key, strlen(f->key)), value);
    if (value)
        json_dumpf(object, file, 0);
    json_decref(object);
    return value;
}

bool check_rasters(const Record *record)
{
    for (const Field *field = NULL; (field = record_next(record, field));) {
        Raster raster = {0};
        if (is_raster(field) && !record_get_raster(record, field->key, &raster))
            return false;
        raster_free(&raster);
    }
    return true;
}
