/* Reads the clips of a stream frame by frame, and checks that nothing is missing or out of place.
 */
#pragma once

#include "stream/reader.h"
#include "vseg/clip.h"
#include "vseg/clip_order.h"

typedef struct {
    Reader *reader;
    Output *passed; /* where every record goes but a frame and an end; or NULL */
    Clip clip;
    char *origin;    /* the file that it comes from */
    Record end;      /* of the clip, once it has been reached; else empty */
    Record *waiting; /* pictures whose frames are still to come, in a ring */
    ClipOrder order;
    bool partial; /* the stream may stop after any record */
} ClipReader;

/* With no paths it reads standard input. */
ClipReader clip_reader_new(char *const *paths, int count, Output *passed, bool partial);
void clip_reader_free(ClipReader *reader);

/* Moves to the next clip, if there is one. */
bool clip_reader_begin(ClipReader *reader, bool *found);
/* Gives a new frame, decoded, or NULL at the clip's end. */
bool clip_reader_next(ClipReader *reader, Frame **frame);
/* Fails if another clip follows. */
bool clip_reader_finish(ClipReader *reader);
