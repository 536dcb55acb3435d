/* Points that follow the flow from frame to frame. */
#pragma once

#include "vseg/clip.h"
#include "vseg/flow/flow.h"

enum { TRACK_SPACING = 8 };

/* Carries points into the frame whose atoms are given, and starts tracks where there are none.
 * `earlier` is NULL at the start of a shot. The flows are those between the two frames. */
TrackPoints tracks_advance(const TrackPoints *earlier, const Flow *forward, const Flow *backward,
                           const Atoms *atoms);
