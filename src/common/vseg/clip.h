/* A clip and its frames, and their records in a stream (formats/video-stream.md). */
#pragma once

#include "base/tool.h"
#include "stream/record.h"
#include "vseg/atoms.h"
#include "vseg/picture.h"

enum { MAX_MEMBERS = 16, MAX_WORKING_SIDE = 8192, MAX_VIEW_PIXELS = 1 << 27 };

typedef struct {
    int id;            /* in each of its records */
    char *source;      /* what it was cut from */
    int width, height; /* of the left view */
    Box content;       /* the view without its bars */
    int work_width, work_height;
    int rate[2];
    double aspect;
    bool stereo;
    Preset preset;
    char **members; /* names; ends with NULL */
    int member_count;
} Clip;

/* A point that follows the flow from frame to frame. */
typedef struct {
    float x, y;
    int atom;
    int previous; /* the same point's index in the previous frame, or -1 where its track starts */
} TrackPoint;

typedef struct {
    TrackPoint *items;
    int count;
} TrackPoints;

typedef struct {
    int index;
    bool cut; /* it starts a shot */
    Atoms atoms;
    Raster members;     /* a row for each member and a column for each atom; 0 is unlabelled */
    int *segments;      /* the ensemble's label for each atom, once there is one */
    TrackPoints tracks; /* within the pool only */
    Record record;      /* what it was read from */
    Record picture;     /* the record of its left view, unless that was passed on */
} Frame;

static inline int *frame_member(const Frame *frame, int member)
{
    return (int *)frame->members.u32 + (size_t)member * frame->atoms.count;
}

Record clip_record(const Clip *clip);
Record picture_record(const Clip *clip, int index, const Raster *rgbx);
Record frame_record(const Clip *clip, const Frame *frame);
Record end_record(const Clip *clip, int frames);
/* Writes the record through to the reader, and frees it. */
bool record_send(Record record, Output *output);

bool clip_from_record(const Record *record, Clip *clip);
/* Decodes the frame's record. */
bool frame_decode(Frame *frame, const Clip *clip);
bool frame_picture(const Frame *frame, const Clip *clip, Raster *rgbx);
/* The ensemble's labels at the working size. */
bool frame_labels(const Frame *frame, const Clip *clip, Raster *labels);

void clip_free(Clip *clip);
void frame_release(Frame *frame);
