#include "vseg/picture.h"

#include <string.h>

enum { CHANNELS = 4 };

/* Each copy but the last takes one byte too many, which the next one overwrites or nobody reads. */
Raster picture_repack(const Raster *picture)
{
    size_t from = picture->channels, to = 3 + CHANNELS - from, last = raster_pixels(picture) - 1;
    Raster result = raster_new(picture->width, picture->height, (int)to, SAMPLE_U8);
    const uint8_t *source = picture->u8;
    for (size_t i = 0; i < last; i++)
        memcpy(result.u8 + i * to, source + i * from, CHANNELS);
    memset(result.u8 + last * to, 0, to);
    memcpy(result.u8 + last * to, source + last * from, 3);
    return result;
}
