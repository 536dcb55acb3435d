/* The order of a clip's records, which shows whether any is missing. */
#pragma once

#include "stream/record.h"

/* Pictures come at most this far ahead of their frames. */
enum { MOST_WAITING = 4096 };

/* A zeroed one stands before the first clip. */
typedef struct {
    bool open;
    int id, pictures, frames;
} ClipOrder;

bool is_clip_record(const Record *record);
/* Fails unless that record is due. */
bool clip_order_add(ClipOrder *order, const Record *record);
/* Fails in the middle of a clip. */
bool clip_order_finish(const ClipOrder *order);
