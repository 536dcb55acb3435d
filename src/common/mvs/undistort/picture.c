#include "mvs/undistort/picture.h"

#include "base/input.h"
#include "base/memory.h"
#include "image/codec.h"

#include <float.h>
#include <string.h>
#include <xxhash.h>

static bool hash_file(const char *path, uint64_t *hash)
{
    MappedFile file;
    if (!file_map(path, &file))
        return false;
    *hash = XXH3_64bits_withSeed(file.bytes, file.size, *hash);
    file_unmap(&file);
    return true;
}

/* A mask or depth map may have another resolution than its photograph, but not another shape. */
static bool check_companion(const char *path, const Lens *lens, uint64_t *hash)
{
    int width, height;
    if (!path)
        return true;
    if (!image_measure(path, &width, &height))
        return false;
    if (fabs((double)width * lens->height / lens->width - height) > 1 + 0.02 * height)
        return fail("%s is %dx%d, which is not the shape of its %dx%d image", path, width, height,
                    lens->width, lens->height);
    return hash_file(path, hash);
}

static bool check_size(const Photo *photo, int width, int height)
{
    const Lens *lens = &photo->lens;
    return (width == lens->width && height == lens->height) ||
           fail("%s is %dx%d, but its camera is %dx%d%s", photo->path, width, height, lens->width,
                lens->height,
                width == lens->height && height == lens->width
                    ? "; the model must describe the pixels as stored, before any EXIF rotation"
                    : "");
}

bool picture_check(const Photo *photo, uint64_t *hash)
{
    int width, height;
    *hash = 0;
    return image_measure(photo->path, &width, &height) && check_size(photo, width, height) &&
           hash_file(photo->path, hash) && check_companion(photo->mask_path, &photo->lens, hash) &&
           check_companion(photo->depth_path, &photo->lens, hash);
}

static float sample_at(const Raster *raster, size_t i)
{
    switch (raster->type) {
    case SAMPLE_U8:
        return raster->u8[i];
    case SAMPLE_I8:
        return raster->i8[i];
    case SAMPLE_U16:
        return raster->u16[i];
    case SAMPLE_I16:
        return raster->i16[i];
    case SAMPLE_U32:
        return (float)raster->u32[i];
    default:
        return isfinite(raster->f32[i]) ? raster->f32[i] : 0;
    }
}

static int colour_channels(const Raster *raster)
{
    return raster->channels < 3 ? 1 : 3;
}

static bool is_transparent(const Raster *raster, size_t pixel)
{
    return (raster->channels == 2 || raster->channels == 4) &&
           sample_at(raster, (pixel + 1) * raster->channels - 1) == 0;
}

static Raster mask_of_alpha(const Raster *image)
{
    Raster mask = {0};
    for (size_t i = 0; image->channels % 2 == 0 && i < raster_pixels(image); i++) {
        if (!is_transparent(image, i))
            continue;
        if (!mask.data) {
            mask = raster_new(image->width, image->height, 1, SAMPLE_U8);
            memset(mask.data, 255, raster_bytes(&mask));
        }
        mask.u8[i] = 0;
    }
    return mask;
}

static void drop_extra_channels(Raster *image)
{
    size_t sample = sample_bytes(image->type), kept = colour_channels(image) * sample;
    for (size_t i = 0; image->channels != colour_channels(image) && i < raster_pixels(image); i++)
        memmove(image->u8 + i * kept, image->u8 + i * image->channels * sample, kept);
    image->channels = colour_channels(image);
}

/* Stretches float and signed samples, with 0 and 1 among them, over 16 bits. */
static void convert_to_16_bits(Raster *image)
{
    size_t count = raster_pixels(image) * image->channels;
    Raster result = raster_new(image->width, image->height, image->channels, SAMPLE_U16);
    double low = 0, high = 1;
    for (size_t i = 0; i < count; i++) {
        low = MIN(low, sample_at(image, i));
        high = MAX(high, sample_at(image, i));
    }
    for (size_t i = 0; i < count; i++)
        result.u16[i] = (uint16_t)((sample_at(image, i) - low) / (high - low) * UINT16_MAX + 0.5);
    raster_free(image);
    *image = result;
}

static bool is_excluded(const Raster *mask, size_t pixel)
{
    bool black = true;
    for (int c = 0; c < colour_channels(mask); c++)
        black = black && sample_at(mask, pixel * mask->channels + c) == 0;
    return black || is_transparent(mask, pixel);
}

static bool add_mask(const char *path, Raster *mask)
{
    Raster file;
    if (!image_read(path, &file))
        return false;
    if (!mask->data) {
        *mask = raster_new(file.width, file.height, 1, SAMPLE_U8);
        memset(mask->data, 255, raster_bytes(mask));
    }
    for (size_t y = 0; y < (size_t)mask->height; y++) {
        size_t row = y * file.height / mask->height * file.width;
        for (size_t x = 0; x < (size_t)mask->width; x++)
            if (is_excluded(&file,
                            row + (file.width == mask->width ? x : x * file.width / mask->width)))
                mask->u8[y * mask->width + x] = 0;
    }
    raster_free(&file);
    return true;
}

static bool read_depth(const char *path, double unit, Raster *depth)
{
    Raster file;
    if (!image_read(path, &file))
        return false;
    bool ok =
        (file.channels == 1 || fail("%s has %d channels, not 1 of depth", path, file.channels)) &&
        (file.type == SAMPLE_F32 || unit > 0 ||
         fail("%s holds whole numbers: give their length with --depth-unit", path));
    if (ok)
        *depth = raster_new(file.width, file.height, 1, SAMPLE_F32);
    for (size_t i = 0; ok && i < raster_pixels(&file); i++) {
        double z = sample_at(&file, i) * (unit > 0 ? unit : 1);
        depth->f32[i] = z > 0 && z < FLT_MAX ? (float)z : 0;
    }
    raster_free(&file);
    return ok;
}

bool picture_read(const Photo *photo, double depth_unit, Picture *picture)
{
    Raster *image = &picture->image;
    *picture = (Picture){0};
    if (!image_read(photo->path, image) || !check_size(photo, image->width, image->height))
        return false;
    picture->mask = mask_of_alpha(image);
    drop_extra_channels(image);
    if (image->type != SAMPLE_U8 && image->type != SAMPLE_U16)
        convert_to_16_bits(image);
    return (!photo->mask_path || add_mask(photo->mask_path, &picture->mask)) &&
           (!photo->depth_path || read_depth(photo->depth_path, depth_unit, &picture->depth));
}

void picture_free(Picture *picture)
{
    raster_free(&picture->image);
    raster_free(&picture->mask);
    raster_free(&picture->depth);
}
