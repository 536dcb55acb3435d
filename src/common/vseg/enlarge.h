/* Brings labels from the working size back to the view's, along the view's own edges. */
#pragma once

#include "vseg/clip.h"

/* 16-bit labels. The bars take the commonest one. */
Raster labels_enlarge(const Raster *labels, const Clip *clip, const Raster *view_rgbx);
/* A member's labels for the frame at the working size, folded into 16 bits. */
Raster member_labels(const Frame *frame, int member);
