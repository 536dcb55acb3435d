/* msgpack-c decodes only what is wholly in memory. To leave rasters on disk, this file finds where
 * each of a record's values ends, which also bounds their size and nesting before any is decoded.
 */
#include "stream/reader.h"

#include "base/memory.h"
#include "stream/input.h"

#include <limits.h>
#include <string.h>

enum { MAX_KEYS = 4096, MAX_KEY_BYTES = 1024, MAX_VALUE_BYTES = 64 << 20, MAX_NESTING = 30 };

struct Reader {
    char *const *paths;
    int count, opened;
    long records; /* read from the open input */
    RasterStorage storage;
    Spool spool;
    Input input;
};

typedef enum { KIND_OTHER, KIND_TEXT, KIND_BINARY, KIND_LIST, KIND_MAP, KIND_INVALID } Kind;

/* The start of a msgpack value. Its length counts bytes, or a list's items, or a map's pairs. */
typedef struct {
    Kind kind;
    uint64_t length;
    uint8_t bytes[5];
    int size;
} Head;

/* For the first bytes 0xc0 to 0xdf: the width of the length that follows, and what to add to it. */
static const struct {
    Kind kind;
    uint8_t width, extra;
} forms[32] = {
    {KIND_OTHER, 0, 0},  {KIND_INVALID, 0, 0}, {KIND_OTHER, 0, 0},  {KIND_OTHER, 0, 0},
    {KIND_BINARY, 1, 0}, {KIND_BINARY, 2, 0},  {KIND_BINARY, 4, 0}, {KIND_OTHER, 1, 1},
    {KIND_OTHER, 2, 1},  {KIND_OTHER, 4, 1},   {KIND_OTHER, 0, 4},  {KIND_OTHER, 0, 8},
    {KIND_OTHER, 0, 1},  {KIND_OTHER, 0, 2},   {KIND_OTHER, 0, 4},  {KIND_OTHER, 0, 8},
    {KIND_OTHER, 0, 1},  {KIND_OTHER, 0, 2},   {KIND_OTHER, 0, 4},  {KIND_OTHER, 0, 8},
    {KIND_OTHER, 0, 2},  {KIND_OTHER, 0, 3},   {KIND_OTHER, 0, 5},  {KIND_OTHER, 0, 9},
    {KIND_OTHER, 0, 17}, {KIND_TEXT, 1, 0},    {KIND_TEXT, 2, 0},   {KIND_TEXT, 4, 0},
    {KIND_LIST, 2, 0},   {KIND_LIST, 4, 0},    {KIND_MAP, 2, 0},    {KIND_MAP, 4, 0},
};

static bool read_head(Input *input, Head *head)
{
    *head = (Head){.size = 1};
    if (!input_read(input, head->bytes, 1))
        return false;
    int first = head->bytes[0];
    if (first >= 0x80 && first < 0xc0) {
        head->kind = first < 0x90 ? KIND_MAP : first < 0xa0 ? KIND_LIST : KIND_TEXT;
        head->length = first & (first < 0xa0 ? 0x0f : 0x1f);
    } else if (first >= 0xc0 && first < 0xe0) {
        head->kind = forms[first - 0xc0].kind;
        head->size += forms[first - 0xc0].width;
        if (!input_read(input, head->bytes + 1, head->size - 1))
            return false;
        for (int i = 1; i < head->size; i++)
            head->length = head->length << 8 | head->bytes[i];
        head->length += forms[first - 0xc0].extra;
    }
    return head->kind != KIND_INVALID || fail("a record is damaged: it is not valid msgpack");
}

/* Appends a value, with all that it contains, to `copy`. */
static bool copy_value(Input *input, Head head, Blob *copy)
{
    uint64_t pending[MAX_NESTING + 1] = {1};
    for (int depth = 0;;) {
        bool container = head.kind == KIND_LIST || head.kind == KIND_MAP;
        size_t start = copy->size + head.size, body = container ? 0 : head.length;
        if (start + head.length > MAX_VALUE_BYTES)
            return fail("a value is over %d MB", MAX_VALUE_BYTES >> 20);
        if (container && depth == MAX_NESTING)
            return fail("a value is nested more than %d deep", MAX_NESTING);
        copy->bytes = reallocate(copy->bytes, start + body, 1);
        memcpy(copy->bytes + copy->size, head.bytes, head.size);
        copy->size = start + body;
        if (!input_read(input, copy->bytes + start, body))
            return false;
        pending[depth]--;
        if (container)
            pending[++depth] = head.kind == KIND_MAP ? 2 * head.length : head.length;
        while (depth > 0 && pending[depth] == 0)
            depth--;
        if (depth == 0)
            return true;
        if (!read_head(input, &head))
            return false;
    }
}

static bool read_field(Reader *reader, Record *record)
{
    Input *input = &reader->input;
    char key[MAX_KEY_BYTES + 1] = "";
    Head head;
    if (!read_head(input, &head))
        return false;
    if (head.kind != KIND_TEXT || head.length > MAX_KEY_BYTES)
        return fail("a record is damaged: a key is not text of at most %d bytes", MAX_KEY_BYTES);
    if (!input_read(input, key, head.length) || !read_head(input, &head))
        return false;
    Blob value = {0};
    Spool *spool = reader->storage == RASTERS_ON_DISK ? &reader->spool : NULL;
    bool ok = head.kind == KIND_BINARY ? input_read_blob(input, head.length, spool, &value)
                                       : copy_value(input, head, &value);
    record_set_field(record, key, head.kind == KIND_BINARY, value);
    return ok;
}

static bool check_version(const Record *record)
{
    char *type;
    int version;
    bool ok = record_get_text(record, "type", &type) &&
              record_get_int(record, "version", 1, INT_MAX, &version);
    free(type);
    if (!ok)
        return fail_in("not a stereopipe record");
    return version <= STREAM_VERSION || fail("the stream has format version %d, and this release "
                                             "reads up to %d: upgrade stereopipe",
                                             version, STREAM_VERSION);
}

static bool read_record(Reader *reader, Record *record)
{
    Head head;
    if (!read_head(&reader->input, &head))
        return false;
    if (head.kind != KIND_MAP || head.length > MAX_KEYS)
        return reader->records ? fail("the stream is damaged after record %ld", reader->records)
                               : fail("not a stereopipe stream");
    for (uint64_t i = 0; i < head.length; i++)
        if (!read_field(reader, record))
            return false;
    reader->records++;
    record->origin = format_text("%s", reader->input.name);
    return check_version(record) && record_verify(record);
}

/* Moves on to an input that has more, if there is one. */
static bool find_record(Reader *reader, bool *found)
{
    for (int next = -1;; input_close(&reader->input)) {
        if (!reader->input.name) {
            if (!(*found = reader->opened < reader->count))
                return true;
            reader->records = 0;
            if (!input_open(&reader->input, reader->paths[reader->opened++]))
                return false;
        }
        if (!input_peek(&reader->input, &next))
            return false;
        if ((*found = next >= 0))
            return true;
        if (!reader->records)
            return fail("the stream is empty: the tool that should write it may have failed");
    }
}

Reader *reader_new(char *const *paths, int count, RasterStorage storage)
{
    static char *const standard_input[] = {"-"};
    Reader *reader = allocate(1, sizeof *reader);
    reader->paths = count ? paths : standard_input;
    reader->count = count ? count : 1;
    reader->storage = storage;
    return reader;
}

void reader_free(Reader *reader)
{
    if (!reader)
        return;
    input_close(&reader->input);
    blob_file_release(reader->spool.file);
    free(reader);
}

bool reader_next(Reader *reader, Record *record)
{
    bool found;
    *record = (Record){0};
    if (find_record(reader, &found) && (!found || read_record(reader, record)))
        return true;
    record_free(record);
    return fail_in("%s", reader->input.name);
}
