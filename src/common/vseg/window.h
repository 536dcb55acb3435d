/* The latest frames of a shot. Long footage is worked through in windows that overlap. */
#pragma once

#include "vseg/clip.h"
#include "vseg/volume.h"

enum { WINDOW_FRAMES = 25, WINDOW_OVERLAP = 5 };

typedef struct Window {
    /* Labels the frames from `done` on. Those before keep their labels, and lend them. */
    bool (*process)(void *context, const struct Window *window, const Volume *volume);
    void *context;
    bool borrows; /* the frames are not the window's to free */
    Frame *frames[WINDOW_FRAMES];
    int count, done;
} Window;

/* Takes a frame, whose atoms are measured and linked, and processes the window if it is due. */
bool window_add(Window *window, Frame *frame);
/* Processes what is left, if `ok`, and empties the window. */
bool window_finish(Window *window, bool ok);

/* Measures a frame that was read, and links it to the one before, which may be NULL. */
void frame_connect(Frame *frame, const Frame *previous);
Volume volume_of_frames(Frame *const *frames, int count);

/* Gives the new frames their labels: `stored[t]` has one for each atom of frame t. A segment of
 * `labels` takes the label that it overlaps most in the frames that are done, unless another
 * overlaps that more. The rest count on from `*last`, and start again after `limit`. */
void window_carry(const Window *window, const Volume *volume, int *labels, int *const *stored,
                  int *last, int limit);
