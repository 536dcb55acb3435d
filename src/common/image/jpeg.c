#include "base/error.h"
#include "image/formats.h"

#include <jpeglib.h>

#include <jerror.h>
#include <setjmp.h>
#include <string.h>

enum { QUALITY = 98 };

typedef struct {
    struct jpeg_error_mgr manager;
    jmp_buf escape;
} Errors;

static void escape(j_common_ptr jpeg)
{
    char text[JMSG_LENGTH_MAX];
    jpeg->err->format_message(jpeg, text);
    if (jpeg->err->msg_code == JERR_FILE_WRITE)
        error_set_errno("cannot write");
    else
        error_set("not a whole, valid JPEG: %s", text);
    longjmp(((Errors *)jpeg->err)->escape, 1);
}

/* libjpeg only warns when it makes up pixels. */
static void escape_if_damaged(j_common_ptr jpeg, int level)
{
    int code = jpeg->err->msg_code;
    if (level < 0 && (code == JWRN_JPEG_EOF || code == JWRN_HIT_MARKER ||
                      code == JWRN_HUFF_BAD_CODE || code == JWRN_MUST_RESYNC))
        escape(jpeg);
}

static struct jpeg_error_mgr *catch_errors(Errors *errors)
{
    jpeg_std_error(&errors->manager);
    errors->manager.error_exit = escape;
    errors->manager.emit_message = escape_if_damaged;
    return &errors->manager;
}

/* The end marker cannot occur inside a scan. Some cameras append data to it. */
static bool reaches_end_marker(const struct jpeg_source_mgr *rest)
{
    const uint8_t *bytes = rest->next_input_byte;
    size_t size = rest->bytes_in_buffer;
    return (size >= 2 && memcmp(bytes + size - 2, "\xff\xd9", 2) == 0) ||
           memmem(bytes, size, "\xff\xd9", 2);
}

/* JPEG files store the inks inverted. */
static void inks_to_rgb(Raster *raster)
{
    for (size_t i = 0; i < raster_pixels(raster); i++) {
        int white = raster->u8[4 * i + 3];
        for (size_t c = 0; c < 3; c++)
            raster->u8[3 * i + c] = (uint8_t)((raster->u8[4 * i + c] * white + 127) / 255);
    }
    raster->channels = 3;
}

static bool read_picture(struct jpeg_decompress_struct *jpeg, Decoding decoding, Raster *raster)
{
    jpeg_read_header(jpeg, TRUE);
    if (!raster_check_size(jpeg->image_width, jpeg->image_height, jpeg->num_components))
        return false;
    *raster = (Raster){.width = (int)jpeg->image_width, .height = (int)jpeg->image_height};
    if (decoding == DECODE_SIZE)
        return reaches_end_marker(jpeg->src) || fail("the JPEG is cut short");
    jpeg_start_decompress(jpeg);
    *raster = raster_new(raster->width, raster->height, jpeg->output_components, SAMPLE_U8);
    while (jpeg->output_scanline < jpeg->output_height) {
        JSAMPROW row =
            raster->u8 + (size_t)jpeg->output_scanline * raster->width * raster->channels;
        jpeg_read_scanlines(jpeg, &row, 1);
    }
    if (jpeg->out_color_space == JCS_CMYK)
        inks_to_rgb(raster);
    return true;
}

bool decode_jpeg(MappedFile file, Decoding decoding, Raster *raster)
{
    Errors errors;
    struct jpeg_decompress_struct jpeg = {.err = catch_errors(&errors)};
    volatile bool ok = false;
    if (!setjmp(errors.escape)) {
        jpeg_create_decompress(&jpeg);
        jpeg_mem_src(&jpeg, file.bytes, file.size);
        ok = read_picture(&jpeg, decoding, raster);
    }
    jpeg_destroy_decompress(&jpeg);
    return ok;
}

static void write_picture(struct jpeg_compress_struct *jpeg, const Raster *raster)
{
    jpeg->image_width = raster->width;
    jpeg->image_height = raster->height;
    jpeg->input_components = raster->channels;
    jpeg->in_color_space = raster->channels == 3 ? JCS_RGB : JCS_GRAYSCALE;
    jpeg_set_defaults(jpeg);
    jpeg_set_quality(jpeg, QUALITY, TRUE);
    jpeg_start_compress(jpeg, TRUE);
    for (size_t y = 0; y < (size_t)raster->height; y++) {
        JSAMPROW row = raster->u8 + y * raster->width * raster->channels;
        jpeg_write_scanlines(jpeg, &row, 1);
    }
    jpeg_finish_compress(jpeg);
}

bool encode_jpeg(FILE *file, const Raster *raster)
{
    Errors errors;
    struct jpeg_compress_struct jpeg = {.err = catch_errors(&errors)};
    volatile bool ok = false;
    if (!setjmp(errors.escape)) {
        jpeg_create_compress(&jpeg);
        jpeg_stdio_dest(&jpeg, file);
        write_picture(&jpeg, raster);
        ok = true;
    }
    jpeg_destroy_compress(&jpeg);
    return ok;
}
