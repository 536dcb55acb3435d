#include "image/codec.h"

#include "base/memory.h"
#include "base/output.h"
#include "image/formats.h"
#include "image/tiff.h"

#include <string.h>

static bool begins_with(MappedFile file, const char *magic)
{
    return file.size >= strlen(magic) && memcmp(file.bytes, magic, strlen(magic)) == 0;
}

static bool decode(MappedFile file, Decoding decoding, Raster *raster)
{
    if (begins_with(file, "\xff\xd8"))
        return decode_jpeg(file, decoding, raster);
    if (begins_with(file, "\x89PNG"))
        return decode_png(file, decoding, raster);
    if (begins_with(file, "II") || begins_with(file, "MM"))
        return tiff_decode_picture(file.bytes, file.size, decoding != DECODE_SIZE, raster);
    return fail("%s", file.size ? "not a JPEG, PNG or TIFF image" : "the file is empty");
}

static bool read_file(const char *path, Decoding decoding, Raster *raster)
{
    MappedFile file;
    *raster = (Raster){0};
    bool ok = file_map(path, &file) && (decode(file, decoding, raster) || fail_in("%s", path));
    file_unmap(&file);
    if (!ok)
        raster_free(raster);
    return ok;
}

bool image_read(const char *path, Raster *raster)
{
    return read_file(path, DECODE_COLOURS, raster);
}

bool image_read_labels(const char *path, Raster *raster)
{
    return read_file(path, DECODE_LABELS, raster);
}

bool image_measure(const char *path, int *width, int *height)
{
    Raster shape;
    bool ok = read_file(path, DECODE_SIZE, &shape);
    *width = shape.width;
    *height = shape.height;
    return ok;
}

bool image_write_png(const char *path, const Raster *raster)
{
    Output output;
    if (!make_parent_folders(path) || !output_open(&output, path))
        return false;
    return output_close(&output, encode_png(output.file, raster) || fail_in("%s", path));
}

bool image_write_jpeg(const char *path, const Raster *raster, int quality)
{
    Output output;
    if (!make_parent_folders(path) || !output_open(&output, path))
        return false;
    return output_close(&output, encode_jpeg(output.file, raster, quality) || fail_in("%s", path));
}

bool image_write_tiff(const char *path, const Raster *raster)
{
    Output output;
    size_t size;
    if (!make_parent_folders(path) || !output_open(&output, path))
        return false;
    uint8_t *bytes = tiff_encode(raster, TIFF_PLAIN, &size);
    bool ok = output_write(&output, bytes, size);
    free(bytes);
    return output_close(&output, ok);
}

/* PFM stores the bottom row first; a negative scale means little-endian. */
bool image_write_pfm(const char *path, const Raster *raster)
{
    Output output;
    if (!make_parent_folders(path) || !output_open(&output, path))
        return false;
    fprintf(output.file, "P%c\n%d %d\n%s1.0\n", raster->channels == 3 ? 'F' : 'f', raster->width,
            raster->height, __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? "-" : "");
    size_t row_bytes = raster_bytes(raster) / raster->height;
    bool ok = true;
    for (int y = raster->height - 1; ok && y >= 0; y--)
        ok = output_write(&output, raster->u8 + y * row_bytes, row_bytes);
    return output_close(&output, ok);
}
