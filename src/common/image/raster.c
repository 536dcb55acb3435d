#include "image/raster.h"

#include "base/memory.h"

#include <inttypes.h>
#include <string.h>

static const struct {
    size_t bytes;
    const char *name;
} samples[SAMPLE_TYPES] = {
    [SAMPLE_U8] = {1, "uint8"},  [SAMPLE_I8] = {1, "int8"},    [SAMPLE_U16] = {2, "uint16"},
    [SAMPLE_I16] = {2, "int16"}, [SAMPLE_U32] = {4, "uint32"}, [SAMPLE_F32] = {4, "float32"},
};

size_t sample_bytes(SampleType type)
{
    return samples[type].bytes;
}

const char *sample_name(SampleType type)
{
    return samples[type].name;
}

Raster raster_new(int width, int height, int channels, SampleType type)
{
    Raster raster = {.width = width, .height = height, .channels = channels, .type = type};
    raster.data = allocate_pixels(raster_bytes(&raster), 1);
    return raster;
}

Raster raster_zeroed(int width, int height, int channels, SampleType type)
{
    Raster raster = raster_new(width, height, channels, type);
    memset(raster.data, 0, raster_bytes(&raster));
    return raster;
}

void raster_free(Raster *raster)
{
    if (!raster->borrowed)
        free(raster->data);
    *raster = (Raster){0};
}

bool raster_check_size(int64_t width, int64_t height, int64_t channels)
{
    if (width < 1 || height < 1 || width > RASTER_MAX_SIDE || height > RASTER_MAX_SIDE ||
        width * height > RASTER_MAX_PIXELS)
        return fail("a size of %" PRId64 "x%" PRId64 " is not from 1 pixel to %d megapixels", width,
                    height, RASTER_MAX_PIXELS / 1000000);
    if (channels < 1 || channels > RASTER_MAX_CHANNELS)
        return fail("%" PRId64 " channels are not from 1 to %d", channels, RASTER_MAX_CHANNELS);
    return true;
}
