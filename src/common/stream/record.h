/* One record of a stream: a msgpack map with text keys (see formats/stream.md).
 *
 * Values stay in their encoded form until they are asked for, so keys that a tool does not know
 * pass through it unchanged. Several threads may read a record at once. */
#pragma once

#include "base/output.h"
#include "image/tiff.h"
#include "stream/blob.h"

enum { STREAM_VERSION = 1 };

/* A key, followed by its value in msgpack, or by the Blob that holds the content of a msgpack bin.
 */
typedef struct {
    uint32_t value_size;
    uint16_t key_size;
    bool binary;
    bool borrowed; /* another record owns the Blob */
    char key[];
} Field;

/* The fields lie end to end in one block, for a scene keeps a record of every view in memory. */
typedef struct {
    uint8_t *block;
    size_t size;
    int count;
    char *origin; /* the file that it was read from, for messages */
} Record;

/* The field after this one, or the first after NULL. NULL at the end. */
const Field *record_next(const Record *record, const Field *field);
/* It belongs to the record, and lasts until that changes. */
Blob field_value(const Field *field);

/* A record with its type and the format's version. */
Record record_new(const char *type);
/* Leaves it empty. Safe on an empty record. */
void record_free(Record *record);
/* Adds a checksum of all but the rasters' contents, which have their own. */
bool record_write(const Record *record, Output *output);
/* Takes that checksum out of a record that was read, and fails if it shows damage. */
bool record_verify(Record *record);

bool record_is(const Record *record, const char *type);
const Field *record_find(const Record *record, const char *key);
bool records_equal(const Record *a, const Record *b);

/* Each getter fails, naming the key, if the value is absent or not as asked. Numbers are finite.
 * The caller frees texts, lists and rasters. */
bool record_get_flag(const Record *record, const char *key, bool *value);
bool record_get_int(const Record *record, const char *key, int low, int high, int *value);
bool record_get_real(const Record *record, const char *key, double *value);
bool record_get_text(const Record *record, const char *key, char **text);
/* A list of at most `capacity` integers. */
bool record_get_ints(const Record *record, const char *key, int low, int high, int capacity,
                     int *values, int *count);
/* A list of exactly `count` numbers. */
bool record_get_reals(const Record *record, const char *key, int count, double *values);
/* The list of texts ends with NULL; release it with texts_free(). */
bool record_get_texts(const Record *record, const char *key, char ***texts, int *count);
bool record_get_raster(const Record *record, const char *key, Raster *raster);
/* The raster's size and type, without reading its samples. */
bool record_get_shape(const Record *record, const char *key, Raster *shape);
void texts_free(char **texts);

/* A raster that is read where it lies in the stream, if it can be: see tiff_borrow(). */
typedef struct {
    Raster raster;
    Blob tiff;
    const uint8_t *mapping;
} Loan;

/* A raster that has been read before needs no second look at its checksum. */
typedef enum { FIRST_READING, LATER_READING } Reading;

/* End the loan before the record changes. */
bool record_lend_raster(const Record *record, const char *key, Reading reading, Loan *loan);
/* Safe on an empty loan. */
void loan_end(Loan *loan);

/* Each setter replaces the key's value, or appends the key. */
void record_set_flag(Record *record, const char *key, bool value);
void record_set_int(Record *record, const char *key, int value);
void record_set_real(Record *record, const char *key, double value);
void record_set_text(Record *record, const char *key, const char *text);
void record_set_ints(Record *record, const char *key, int count, const int *values);
void record_set_reals(Record *record, const char *key, int count, const double *values);
void record_set_texts(Record *record, const char *key, int count, const char *const *texts);
void record_set_raster(Record *record, const char *key, const Raster *raster, TiffCoding coding);
/* See tiff_encode_fetched(). */
void record_fetch_raster(Record *record, const char *key, const Raster *raster, Fetch *fetch);
/* Takes over the blob. */
void record_set_field(Record *record, const char *key, bool binary, Blob value);
void record_remove(Record *record, const char *key);
void record_remove_binary(Record *record);

/* A record that borrows another's values, to change and write while other threads read the
 * original. Free it first. */
Record record_borrow(const Record *original);
