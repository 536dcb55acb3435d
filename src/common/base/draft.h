/* An output whose header has a fixed size, but is known last. A file is written in place. What goes
 * to a pipe or a device waits in TMPDIR. */
#pragma once

#include "base/output.h"

typedef struct {
    Output *output;
    Output scratch;
    size_t header_size;
} Draft;

/* Close it even if this fails. The output stays the caller's. */
bool draft_open(Draft *draft, Output *output, size_t header_size);
bool draft_write(Draft *draft, const void *bytes, size_t size);
/* Leaves all of it written and flushed. */
bool draft_finish(Draft *draft, const void *header);
/* Safe on a zeroed draft. */
void draft_close(Draft *draft);
