/* A record's list of fields, and its way out to a stream. values.c has the typed access. */
#include "stream/record.h"

#include "base/linear.h"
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

static size_t field_size(const Field *field)
{
    return roundup(sizeof *field + field->key_size + field->value_size, _Alignof(Field));
}

const Field *record_next(const Record *record, const Field *field)
{
    size_t offset = field ? (const uint8_t *)field - record->block + field_size(field) : 0;
    return offset < record->size ? (const Field *)(record->block + offset) : NULL;
}

Blob field_value(const Field *field)
{
    Blob value = {.size = field->value_size, .bytes = (uint8_t *)field->key + field->key_size};
    if (field->binary)
        memcpy(&value, field->key + field->key_size, sizeof value);
    return value;
}

static void release_value(const Field *field)
{
    Blob value = field_value(field);
    if (field->binary && !field->borrowed)
        blob_free(&value);
}

void record_free(Record *record)
{
    for (const Field *field = NULL; (field = record_next(record, field));)
        release_value(field);
    free(record->block);
    free(record->origin);
    *record = (Record){0};
}

const Field *record_find(const Record *record, const char *key)
{
    const Field *field = NULL;
    while ((field = record_next(record, field)) && strcmp(field->key, key) != 0)
        ;
    return field;
}

/* Replaces a field, or the end if it is NULL, by `size` bytes to fill in. */
static void *make_room(Record *record, const Field *old, size_t size)
{
    size_t start = old ? (size_t)((const uint8_t *)old - record->block) : record->size;
    size_t end = start + (old ? field_size(old) : 0), rest = record->size - end;
    if (old)
        release_value(old);
    record->count += (size > 0) - (old != NULL);
    record->size = start + size + rest;
    if (start + size > end)
        record->block = reallocate(record->block, record->size, 1);
    memmove(record->block + start + size, record->block + end, rest);
    return record->block + start;
}

void record_set_field(Record *record, const char *key, bool binary, Blob value)
{
    Field head = {binary ? sizeof value : value.size, strlen(key) + 1, binary, false};
    Field *field = make_room(record, record_find(record, key), field_size(&head));
    *field = head;
    memcpy(field->key, key, head.key_size);
    if (head.value_size)
        memcpy(field->key + head.key_size, binary ? (void *)&value : value.bytes, head.value_size);
    if (!binary)
        blob_free(&value);
}

void record_remove(Record *record, const char *key)
{
    const Field *field = record_find(record, key);
    if (field)
        make_room(record, field, 0);
}

void record_remove_binary(Record *record)
{
    for (const Field *kept = NULL, *field; (field = record_next(record, kept));)
        if (field->binary)
            make_room(record, field, 0);
        else
            kept = field;
}

Record record_borrow(const Record *original)
{
    Record record = {allocate(original->size, 1), original->size, original->count, NULL};
    memcpy(record.block, original->block, record.size);
    for (const Field *field = NULL; (field = record_next(&record, field));)
        ((Field *)field)->borrowed = true;
    return record;
}

static bool blobs_equal(Blob a, Blob b)
{
    if (a.size != b.size)
        return false;
    const uint8_t *bytes_a = blob_map(&a), *bytes_b = blob_map(&b);
    bool equal = bytes_a && bytes_b && memcmp(bytes_a, bytes_b, a.size) == 0;
    blob_unmap(&a, bytes_a);
    blob_unmap(&b, bytes_b);
    return equal;
}

bool records_equal(const Record *a, const Record *b)
{
    bool equal = a->count == b->count;
    for (const Field *field = NULL; equal && (field = record_next(a, field));) {
        const Field *other = record_find(b, field->key);
        equal = other && other->binary == field->binary &&
                blobs_equal(field_value(field), field_value(other));
    }
    return equal;
}

static int pack_to_output(void *output, const char *bytes, size_t size)
{
    return output_write(output, bytes, size) ? 0 : -1;
}

static bool write_field(const char *key, bool binary, Blob value, msgpack_packer *packer)
{
    if (value.size > UINT32_MAX)
        return fail("'%s' is over 4 GB, the most that a stream holds in one value", key);
    return msgpack_pack_str_with_body(packer, key, strlen(key)) == 0 &&
           (!binary || msgpack_pack_bin(packer, value.size) == 0) &&
           blob_write(&value, packer->data);
}

/* 32 bits, spelt as a uint64. A program that decodes, changes and encodes a record spells the
 * number more briefly, which voids it; so users' filters need know nothing of it. */
static void spell_checksum(const Record *record, uint8_t bytes[CHECKSUM_BYTES])
{
    XXH32_hash_t hash = 0;
    for (const Field *field = NULL; (field = record_next(record, field));) {
        Blob value = field_value(field);
        hash = XXH32(field->key, strlen(field->key), hash);
        hash = field->binary ? hash + (uint32_t)value.size : XXH32(value.bytes, value.size, hash);
    }
    bytes[0] = MSGPACK_UINT64;
    for (int i = 1; i < CHECKSUM_BYTES; i++)
        bytes[i] = (uint8_t)((uint64_t)hash >> 8 * (CHECKSUM_BYTES - 1 - i));
}

bool record_verify(Record *record)
{
    const Field *field = record_find(record, CHECKSUM_KEY);
    uint8_t stored[CHECKSUM_BYTES] = {0}, actual[CHECKSUM_BYTES];
    if (field && !field->binary && field->value_size == CHECKSUM_BYTES)
        memcpy(stored, field_value(field).bytes, CHECKSUM_BYTES);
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
    for (const Field *field = NULL; ok && (field = record_next(record, field));)
        ok = write_field(field->key, field->binary, field_value(field), &packer);
    return ok &&
           write_field(CHECKSUM_KEY, false, (Blob){.size = CHECKSUM_BYTES, .bytes = checksum},
                       &packer) &&
           output_flush(output);
}
