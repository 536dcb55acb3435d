#include "image/codec.h"

#include "base/memory.h"
#include "base/output.h"
#include "image/formats.h"
#include "image/tiff.h"

#include <ctype.h>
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
    if (begins_with(file, "Pf") || begins_with(file, "PF"))
        return decode_pfm(file, decoding, raster);
    if (file.size > 5 && isdigit(file.bytes[0]) && memchr(file.bytes, '&', 6))
        return decode_colmap_map(file, decoding, raster);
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

static bool encode_tiff(FILE *file, const Raster *raster)
{
    size_t size;
    uint8_t *bytes = tiff_encode(raster, TIFF_PLAIN, &size);
    bool ok = fwrite(bytes, 1, size, file) == size || fail_errno("cannot write");
    free(bytes);
    return ok;
}

static bool write_file(const char *path, const Raster *raster,
                       bool (*encode)(FILE *, const Raster *))
{
    Output output;
    return make_parent_folders(path) && output_open(&output, path) &&
           output_close(&output, encode(output.file, raster) || fail_in("%s", path));
}

bool image_write_png(const char *path, const Raster *raster)
{
    return write_file(path, raster, encode_png);
}

bool image_write_jpeg(const char *path, const Raster *raster)
{
    return write_file(path, raster, encode_jpeg);
}

bool image_write_tiff(const char *path, const Raster *raster)
{
    return write_file(path, raster, encode_tiff);
}

bool image_write_pfm(const char *path, const Raster *raster)
{
    return write_file(path, raster, encode_pfm);
}

bool image_write_colmap_map(const char *path, const Raster *raster)
{
    return write_file(path, raster, encode_colmap_map);
}
