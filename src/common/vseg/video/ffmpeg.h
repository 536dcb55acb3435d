/* What reading and writing video share. */
#pragma once

#include "base/memory.h"

#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libswscale/swscale.h>

/* Turns one of FFmpeg's results into ours. */
static inline bool ffmpeg_ok(int result, const char *action, const char *name)
{
    return result >= 0 || fail("cannot %s %s: %s", action, name, av_err2str(result));
}
