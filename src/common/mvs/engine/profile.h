/* The time that a back end spends in each kernel and in copies. */
#pragma once

#include "mvs/engine/backend.h"

/* Makes the back end work on one view at a time and wait for each call, which it times. */
void profile_start(Backend *backend);
/* Reports milliseconds for each megapixel. */
void profile_report(double megapixels);
