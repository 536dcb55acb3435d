#include "vseg/clip_order.h"

#include "base/error.h"

#include <limits.h>

bool is_clip_record(const Record *record)
{
    return record_is(record, "vseg-clip") || record_is(record, "vseg-picture") ||
           record_is(record, "vseg-frame") || record_is(record, "vseg-end");
}

bool clip_order_finish(const ClipOrder *order)
{
    return !order->open || fail("the clip is cut short after %d frames", order->frames);
}

static bool check_number(const Record *record, const char *key, int due)
{
    int number;
    return record_get_int(record, key, 0, INT_MAX - 1, &number) &&
           (number == due || fail("frame %d is %s", number > due ? due : number,
                                  number > due ? "missing" : "there twice"));
}

static bool check_within_clip(const ClipOrder *order, const Record *record)
{
    if (record_is(record, "vseg-picture"))
        return check_number(record, "index", order->pictures) &&
               (order->pictures - order->frames < MOST_WAITING ||
                fail("over %d pictures come before their frames", MOST_WAITING));
    if (record_is(record, "vseg-frame"))
        return check_number(record, "index", order->frames) &&
               (order->frames < order->pictures || fail("picture %d is missing", order->frames));
    return check_number(record, "frames", order->frames) &&
           check_number(record, "frames", order->pictures) &&
           (order->frames > 0 || fail("the clip has no frames"));
}

bool clip_order_add(ClipOrder *order, const Record *record)
{
    int id;
    if (!record_get_int(record, "clip", 0, INT_MAX, &id))
        return false;
    if (record_is(record, "vseg-clip")) {
        if (!clip_order_finish(order))
            return false;
        *order = (ClipOrder){.open = true, .id = id};
        return true;
    }
    if (!order->open)
        return fail("the start of the clip is missing");
    if (id != order->id)
        return fail("records of two clips are mixed");
    if (!check_within_clip(order, record))
        return false;
    order->pictures += record_is(record, "vseg-picture");
    order->frames += record_is(record, "vseg-frame");
    order->open = !record_is(record, "vseg-end");
    return true;
}
