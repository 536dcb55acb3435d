/* A record's list of fields, and its way out to a stream. values.c has the typed access. */
#include "stream/record.h"

#include "base/memory.h"

#include <msgpack.h>
#include <string.h>
#include <xxhash.h>

#define CHECKSUM_KEY "checksum"
enum { CHECKSUM_BYTES = 9, MSGPACK_UINT64 = 0xcf };

Record record_new(const char *type)
{
    Record record = {0};
    record_set_text(&record, "type", type);
    record_set_int(&record, "version", STREAM_VERSION);
    return record;
}

static void free_field(Field *field)
{
    free(field->key);
    if (!field->borrowed)
        blob_free(&field->value);
}

void record_free(Record *record)
{
    for (int i = 0; i < record->count; i++)
        free_field(&record->fields[i]);
    free(record->fields);
    free(record->origin);
    *record = (Record){0};
}

static int index_of(const Record *record, const char *key)
{
    int index = 0;
    while (index < record->count && strcmp(record->fields[index].key, key) != 0)
        index++;
    return index;
}

const Field *record_find(const Record *record, const char *key)
{
    int index = index_of(record, key);
    return index < record->count ? &record->fields[index] : NULL;
}

void record_set_field(Record *record, const char *key, bool binary, Blob value)
{
    Field field = {.key = format_text("%s", key), .binary = binary, .value = value};
    int index = index_of(record, key);
    if (index < record->count)
        free_field(&record->fields[index]);
    else
        record->fields = grow(record->fields, record->count++, sizeof field);
    record->fields[index] = field;
}

void record_remove(Record *record, const char *key)
{
    int index = index_of(record, key);
    if (index == record->count)
        return;
    Field *field = &record->fields[index];
    free_field(field);
    memmove(field, field + 1, (--record->count - index) * sizeof *field);
}

void record_remove_binary(Record *record)
{
    for (int i = record->count - 1; i >= 0; i--)
        if (record->fields[i].binary)
            record_remove(record, record->fields[i].key);
}

Record record_borrow(const Record *original)
{
    Record record = {0};
    for (int i = 0; i < original->count; i++) {
        const Field *field = &original->fields[i];
        record_set_field(&record, field->key, field->binary, field->value);
        record.fields[i].borrowed = true;
    }
    return record;
}

static bool fields_equal(const Field *a, const Field *b)
{
    if (!b || a->binary != b->binary || a->value.size != b->value.size)
        return false;
    const uint8_t *bytes_a = blob_map(&a->value), *bytes_b = blob_map(&b->value);
    bool equal = bytes_a && bytes_b && memcmp(bytes_a, bytes_b, a->value.size) == 0;
    blob_unmap(&a->value, bytes_a);
    blob_unmap(&b->value, bytes_b);
    return equal;
}

bool records_equal(const Record *a, const Record *b)
{
    bool equal = a->count == b->count;
    for (int i = 0; equal && i < a->count; i++)
        equal = fields_equal(&a->fields[i], record_find(b, a->fields[i].key));
    return equal;
}

static int pack_to_output(void *output, const char *bytes, size_t size)
{
    return output_write(output, bytes, size) ? 0 : -1;
}

static bool write_field(const Field *field, msgpack_packer *packer)
{
    if (field->value.size > UINT32_MAX)
        return fail("'%s' is over 4 GB, the most that a stream holds in one value", field->key);
    const uint8_t *bytes = blob_map(&field->value);
    bool ok = bytes && msgpack_pack_str_with_body(packer, field->key, strlen(field->key)) == 0 &&
              (!field->binary || msgpack_pack_bin(packer, field->value.size) == 0) &&
              output_write(packer->data, bytes, field->value.size);
    blob_unmap(&field->value, bytes);
    return ok;
}

/* 32 bits, spelt as a uint64. A program that decodes, changes and encodes a record spells the
 * number more briefly, which voids it; so users' filters need know nothing of it. */
static void spell_checksum(const Record *record, uint8_t bytes[CHECKSUM_BYTES])
{
    XXH32_hash_t hash = 0;
    for (const Field *field = record->fields; field < record->fields + record->count; field++) {
        hash = XXH32(field->key, strlen(field->key), hash);
        hash = field->binary ? hash + (uint32_t)field->value.size
                             : XXH32(field->value.bytes, field->value.size, hash);
    }
    bytes[0] = MSGPACK_UINT64;
    for (int i = 1; i < CHECKSUM_BYTES; i++)
        bytes[i] = (uint8_t)((uint64_t)hash >> 8 * (CHECKSUM_BYTES - 1 - i));
}

bool record_verify(Record *record)
{
    const Field *field = record_find(record, CHECKSUM_KEY);
    uint8_t stored[CHECKSUM_BYTES] = {0}, actual[CHECKSUM_BYTES];
    if (field && !field->binary && field->value.size == CHECKSUM_BYTES)
        memcpy(stored, field->value.bytes, CHECKSUM_BYTES);
    record_remove(record, CHECKSUM_KEY);
    spell_checksum(record, actual);
    return stored[0] != MSGPACK_UINT64 || memcmp(stored, actual, CHECKSUM_BYTES) == 0 ||
           fail("a record is damaged: it does not match its checksum");
}

bool record_write(const Record *record, Output *output)
{
    msgpack_packer packer;
    msgpack_packer_init(&packer, output, pack_to_output);
    uint8_t checksum[CHECKSUM_BYTES];
    spell_checksum(record, checksum);
    bool ok = msgpack_pack_map(&packer, record->count + 1) == 0;
    for (int i = 0; ok && i < record->count; i++)
        ok = write_field(&record->fields[i], &packer);
    Field last = {.key = CHECKSUM_KEY, .value = {.size = CHECKSUM_BYTES, .bytes = checksum}};
    return ok && write_field(&last, &packer) &&
           (fflush(output->file) == 0 || fail_errno("cannot write %s", output->name));
}
