#include "base/memory.h"
#include "image/formats.h"

#include <png.h>
#include <string.h>

static void escape_reading(png_structp png, png_const_charp text)
{
    error_set("not a whole, valid PNG: %s", text);
    png_longjmp(png, 1);
}

static void escape_writing(png_structp png, png_const_charp text)
{
    error_set_errno("%s", text);
    png_longjmp(png, 1);
}

static void ignore_warning(png_structp png, png_const_charp text)
{
    (void)png;
    (void)text;
}

static void read_bytes(png_structp png, png_bytep to, size_t count)
{
    MappedFile *rest = png_get_io_ptr(png);
    if (count > rest->size)
        png_error(png, "it is cut short");
    memcpy(to, rest->bytes, count);
    *rest = (MappedFile){rest->bytes + count, rest->size - count};
}

static bool reaches_last_chunk(MappedFile file)
{
    enum { SIGNATURE = 8, CHUNK_FRAME = 12 };
    for (size_t at = SIGNATURE; at + CHUNK_FRAME <= file.size;
         at += (size_t)png_get_uint_32(file.bytes + at) + CHUNK_FRAME)
        if (memcmp(file.bytes + at + 4, "IEND", 4) == 0)
            return true;
    return false;
}

static void use_native_byte_order(png_structp png)
{
    if (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__)
        png_set_swap(png);
}

static void read_samples(png_structp png, png_infop info, Decoding decoding, Raster *raster)
{
    if (decoding == DECODE_LABELS)
        png_set_packing(png);
    else
        png_set_expand(png);
    use_native_byte_order(png);
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    *raster = raster_new(raster->width, raster->height, png_get_channels(png, info),
                         png_get_bit_depth(png, info) == 16 ? SAMPLE_U16 : SAMPLE_U8);
    for (int pass = 0; pass < passes; pass++)
        for (size_t y = 0; y < (size_t)raster->height; y++)
            png_read_row(png, raster->u8 + y * png_get_rowbytes(png, info), NULL);
}

static bool read_picture(png_structp png, png_infop info, Decoding decoding, Raster *raster)
{
    png_read_info(png, info);
    uint32_t width = png_get_image_width(png, info), height = png_get_image_height(png, info);
    if (!raster_check_size(width, height, 1))
        return false;
    *raster = (Raster){.width = (int)width, .height = (int)height};
    if (decoding != DECODE_SIZE)
        read_samples(png, info, decoding, raster);
    return true;
}

bool decode_png(MappedFile file, Decoding decoding, Raster *raster)
{
    if (!reaches_last_chunk(file))
        return fail("the PNG is cut short");
    png_structp png = allocated(
        png_create_read_struct(PNG_LIBPNG_VER_STRING, NULL, escape_reading, ignore_warning));
    png_infop info = allocated(png_create_info_struct(png));
    volatile bool ok = false;
    png_set_read_fn(png, &file, read_bytes);
    if (!setjmp(png_jmpbuf(png)))
        ok = read_picture(png, info, decoding, raster);
    png_destroy_read_struct(&png, &info, NULL);
    return ok;
}

static void write_picture(png_structp png, png_infop info, const Raster *raster)
{
    static const int colours[] = {PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GRAY_ALPHA,
                                  PNG_COLOR_TYPE_RGB, PNG_COLOR_TYPE_RGB_ALPHA};
    png_set_IHDR(png, info, raster->width, raster->height, 8 * (int)sample_bytes(raster->type),
                 colours[raster->channels - 1], PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT,
                 PNG_FILTER_TYPE_DEFAULT);
    png_set_filter(png, 0, PNG_FILTER_UP);
    png_set_compression_strategy(png, 3); /* zlib's run lengths: several times as fast */
    png_write_info(png, info);
    use_native_byte_order(png);
    for (size_t y = 0; y < (size_t)raster->height; y++)
        png_write_row(png, raster->u8 + y * png_get_rowbytes(png, info));
    png_write_end(png, NULL);
}

bool encode_png(FILE *file, const Raster *raster)
{
    png_structp png = allocated(
        png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, escape_writing, ignore_warning));
    png_infop info = allocated(png_create_info_struct(png));
    volatile bool ok = false;
    png_init_io(png, file);
    if (!setjmp(png_jmpbuf(png))) {
        write_picture(png, info, raster);
        ok = true;
    }
    png_destroy_write_struct(&png, &info);
    return ok;
}
