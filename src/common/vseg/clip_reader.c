#include "vseg/clip_reader.h"

#include "base/memory.h"

ClipReader clip_reader_new(char *const *paths, int count, Output *passed, bool partial)
{
    return (ClipReader){reader_new(paths, count, passed ? RASTERS_IN_MEMORY : RASTERS_ON_DISK),
                        passed, .waiting = allocate(MOST_WAITING, sizeof(Record)),
                        .partial = partial};
}

void clip_reader_free(ClipReader *reader)
{
    for (int i = reader->order.frames; i < reader->order.pictures; i++)
        record_free(&reader->waiting[i % MOST_WAITING]);
    free(reader->waiting);
    free(reader->origin);
    record_free(&reader->end);
    clip_free(&reader->clip);
    reader_free(reader->reader);
}

static bool pass_on(const ClipReader *reader, Record *record)
{
    bool ok = !reader->passed || record_write(record, reader->passed);
    record_free(record);
    return ok;
}

/* Gives the next record of a clip, or an empty one where the stream may end. */
static bool next_of_ours(ClipReader *reader, Record *record)
{
    while (reader_next(reader->reader, record)) {
        if (!record->count)
            return reader->partial || clip_order_finish(&reader->order) ||
                   fail_in("%s", reader->origin);
        if (is_clip_record(record)) {
            bool ok = clip_order_add(&reader->order, record) || fail_in("%s", record->origin);
            if (!ok)
                record_free(record);
            return ok;
        }
        if (!pass_on(reader, record))
            return false;
    }
    return false;
}

bool clip_reader_begin(ClipReader *reader, bool *found)
{
    Record record;
    if (!next_of_ours(reader, &record))
        return false;
    if (!(*found = record.count > 0))
        return reader->origin || fail("the stream holds no video: it must come from vseg-pool");
    clip_free(&reader->clip);
    record_free(&reader->end);
    free(reader->origin);
    reader->origin = format_text("%s", record.origin);
    if (clip_from_record(&record, &reader->clip))
        return pass_on(reader, &record);
    record_free(&record);
    return fail_in("%s", reader->origin);
}

static Frame *take_frame(const ClipReader *reader, Record record)
{
    Frame *frame = allocate(1, sizeof *frame);
    int index = reader->order.frames - 1;
    Record *picture = &reader->waiting[index % MOST_WAITING];
    *frame = (Frame){.index = index, .record = record, .picture = *picture};
    *picture = (Record){0};
    if (frame_decode(frame, &reader->clip))
        return frame;
    frame_release(frame);
    return NULL;
}

bool clip_reader_next(ClipReader *reader, Frame **frame)
{
    *frame = NULL;
    for (Record record; next_of_ours(reader, &record);) {
        if (record_is(&record, "vseg-frame"))
            return (*frame = take_frame(reader, record)) != NULL;
        if (!record.count || record_is(&record, "vseg-end")) {
            reader->end = record;
            return true;
        }
        if (reader->passed && !pass_on(reader, &record))
            return false;
        reader->waiting[(reader->order.pictures - 1) % MOST_WAITING] = record;
    }
    return false;
}

bool clip_reader_finish(ClipReader *reader)
{
    bool found;
    return clip_reader_begin(reader, &found) &&
           (!found || fail("%s holds a second clip: give one clip at a time", reader->origin));
}
