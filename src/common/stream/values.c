/* Typed access to a record's values. */
#include "base/memory.h"
#include "stream/record.h"

#include <math.h>
#include <msgpack.h>
#include <string.h>

/* An absent or binary value comes back as nil. Release it with done(). */
static msgpack_unpacked decode(const Record *record, const char *key)
{
    const Field *field = record_find(record, key);
    msgpack_unpacked value;
    msgpack_unpacked_init(&value);
    if (field && !field->binary &&
        msgpack_unpack_next(&value, (const char *)field_value(field).bytes, field->value_size,
                            NULL) != MSGPACK_UNPACK_SUCCESS)
        value.data.type = MSGPACK_OBJECT_NIL;
    return value;
}

static bool done(msgpack_unpacked *value, bool ok)
{
    msgpack_unpacked_destroy(value);
    return ok;
}

static const char *complaint(const Record *record, const char *key)
{
    return record_find(record, key) ? "is not" : "is missing: it should be";
}

static bool as_real(msgpack_object object, double *value)
{
    bool real = object.type == MSGPACK_OBJECT_FLOAT32 || object.type == MSGPACK_OBJECT_FLOAT64;
    *value = real                                             ? object.via.f64
             : object.type == MSGPACK_OBJECT_POSITIVE_INTEGER ? (double)object.via.u64
             : object.type == MSGPACK_OBJECT_NEGATIVE_INTEGER ? (double)object.via.i64
                                                              : NAN;
    return isfinite(*value);
}

static bool as_int(msgpack_object object, int low, int high, int *value)
{
    double real;
    if (!as_real(object, &real) || real < low || real > high || real != floor(real))
        return false;
    *value = (int)real;
    return true;
}

static bool as_text(msgpack_object object, char **text)
{
    msgpack_object_str string = object.via.str;
    bool ok =
        object.type == MSGPACK_OBJECT_STR && !(string.size && memchr(string.ptr, 0, string.size));
    *text = ok ? format_text("%.*s", (int)string.size, string.size ? string.ptr : "") : NULL;
    return ok;
}

static int list_length(msgpack_object object)
{
    return object.type == MSGPACK_OBJECT_ARRAY ? (int)object.via.array.size : -1;
}

bool record_is(const Record *record, const char *type)
{
    msgpack_unpacked v = decode(record, "type");
    return done(&v, v.data.type == MSGPACK_OBJECT_STR && v.data.via.str.size == strlen(type) &&
                        memcmp(v.data.via.str.ptr, type, strlen(type)) == 0);
}

bool record_get_flag(const Record *record, const char *key, bool *value)
{
    msgpack_unpacked v = decode(record, key);
    bool ok = v.data.type == MSGPACK_OBJECT_BOOLEAN;
    *value = ok && v.data.via.boolean;
    return done(&v, ok) || fail("'%s' %s true or false", key, complaint(record, key));
}

bool record_get_int(const Record *record, const char *key, int low, int high, int *value)
{
    msgpack_unpacked v = decode(record, key);
    return done(&v, as_int(v.data, low, high, value)) ||
           fail("'%s' %s a whole number from %d to %d", key, complaint(record, key), low, high);
}

bool record_get_real(const Record *record, const char *key, double *value)
{
    msgpack_unpacked v = decode(record, key);
    return done(&v, as_real(v.data, value)) ||
           fail("'%s' %s a finite number", key, complaint(record, key));
}

bool record_get_text(const Record *record, const char *key, char **text)
{
    msgpack_unpacked v = decode(record, key);
    return done(&v, as_text(v.data, text)) || fail("'%s' %s text", key, complaint(record, key));
}

bool record_get_ints(const Record *record, const char *key, int low, int high, int capacity,
                     int *values, int *count)
{
    msgpack_unpacked v = decode(record, key);
    int length = list_length(v.data);
    bool ok = length >= 0 && length <= capacity;
    for (int i = 0; ok && i < length; i++)
        ok = as_int(v.data.via.array.ptr[i], low, high, &values[i]);
    *count = ok ? length : 0;
    return done(&v, ok) || fail("'%s' %s a list of at most %d whole numbers from %d to %d", key,
                                complaint(record, key), capacity, low, high);
}

bool record_get_reals(const Record *record, const char *key, int count, double *values)
{
    msgpack_unpacked v = decode(record, key);
    bool ok = list_length(v.data) == count;
    for (int i = 0; ok && i < count; i++)
        ok = as_real(v.data.via.array.ptr[i], &values[i]);
    return done(&v, ok) ||
           fail("'%s' %s a list of %d finite numbers", key, complaint(record, key), count);
}

bool record_get_texts(const Record *record, const char *key, char ***texts, int *count)
{
    msgpack_unpacked v = decode(record, key);
    int length = list_length(v.data);
    bool ok = length >= 0;
    char **list = allocate(length + 2, sizeof *list);
    for (int i = 0; ok && i < length; i++)
        ok = as_text(v.data.via.array.ptr[i], &list[i]);
    if (!ok)
        texts_free(list);
    *texts = ok ? list : NULL;
    *count = ok ? length : 0;
    return done(&v, ok) || fail("'%s' %s a list of texts", key, complaint(record, key));
}

void texts_free(char **texts)
{
    for (int i = 0; texts && texts[i]; i++)
        free(texts[i]);
    free(texts);
}

static bool read_raster(const Record *record, const char *key, Loan *loan,
                        bool (*read)(const uint8_t *, size_t, Raster *))
{
    const Field *field = record_find(record, key);
    *loan = (Loan){0};
    if (!field || !field->binary)
        return fail("'%s' %s a raster", key, complaint(record, key));
    loan->tiff = field_value(field);
    loan->mapping = blob_map(&loan->tiff);
    bool ok = loan->mapping && read(loan->mapping, loan->tiff.size, &loan->raster);
    if (!loan->raster.borrowed) {
        blob_unmap(&loan->tiff, loan->mapping);
        loan->mapping = NULL;
    }
    return ok || fail_in("'%s'", key);
}

bool record_get_raster(const Record *record, const char *key, Raster *raster)
{
    Loan loan;
    bool ok = read_raster(record, key, &loan, tiff_decode);
    *raster = loan.raster;
    return ok;
}

bool record_get_shape(const Record *record, const char *key, Raster *shape)
{
    Loan loan;
    bool ok = read_raster(record, key, &loan, tiff_describe);
    *shape = loan.raster;
    return ok;
}

bool record_lend_raster(const Record *record, const char *key, Reading reading, Loan *loan)
{
    return read_raster(record, key, loan,
                       reading == FIRST_READING ? tiff_borrow : tiff_borrow_again);
}

void loan_end(Loan *loan)
{
    raster_free(&loan->raster);
    blob_unmap(&loan->tiff, loan->mapping);
    loan->mapping = NULL;
}

static int append_to_blob(void *data, const char *bytes, size_t size)
{
    Blob *blob = data;
    blob->bytes = reallocate(blob->bytes, blob->size + size, 1);
    memcpy(blob->bytes + blob->size, bytes, size);
    blob->size += size;
    return 0;
}

static msgpack_packer new_packer(void)
{
    return (msgpack_packer){allocate(1, sizeof(Blob)), append_to_blob};
}

static void set_packed(Record *record, const char *key, msgpack_packer packer)
{
    record_set_field(record, key, false, *(Blob *)packer.data);
    free(packer.data);
}

void record_set_flag(Record *record, const char *key, bool value)
{
    msgpack_packer packer = new_packer();
    (value ? msgpack_pack_true : msgpack_pack_false)(&packer);
    set_packed(record, key, packer);
}

void record_set_int(Record *record, const char *key, int value)
{
    msgpack_packer packer = new_packer();
    msgpack_pack_int(&packer, value);
    set_packed(record, key, packer);
}

void record_set_real(Record *record, const char *key, double value)
{
    msgpack_packer packer = new_packer();
    msgpack_pack_double(&packer, value);
    set_packed(record, key, packer);
}

void record_set_text(Record *record, const char *key, const char *text)
{
    msgpack_packer packer = new_packer();
    msgpack_pack_str_with_body(&packer, text, strlen(text));
    set_packed(record, key, packer);
}

void record_set_ints(Record *record, const char *key, int count, const int *values)
{
    msgpack_packer packer = new_packer();
    msgpack_pack_array(&packer, count);
    for (int i = 0; i < count; i++)
        msgpack_pack_int(&packer, values[i]);
    set_packed(record, key, packer);
}

void record_set_reals(Record *record, const char *key, int count, const double *values)
{
    msgpack_packer packer = new_packer();
    msgpack_pack_array(&packer, count);
    for (int i = 0; i < count; i++)
        msgpack_pack_double(&packer, values[i]);
    set_packed(record, key, packer);
}

void record_set_texts(Record *record, const char *key, int count, const char *const *texts)
{
    msgpack_packer packer = new_packer();
    msgpack_pack_array(&packer, count);
    for (int i = 0; i < count; i++)
        msgpack_pack_str_with_body(&packer, texts[i], strlen(texts[i]));
    set_packed(record, key, packer);
}

void record_set_raster(Record *record, const char *key, const Raster *raster, TiffCoding coding)
{
    Blob tiff = {0};
    tiff.bytes = tiff_encode(raster, coding, &tiff.size);
    record_set_field(record, key, true, tiff);
}

void record_fetch_raster(Record *record, const char *key, const Raster *raster, Fetch *fetch)
{
    Blob tiff = {.paged = true};
    tiff.bytes = tiff_encode_fetched(raster, fetch, &tiff.size);
    record_set_field(record, key, true, tiff);
}
