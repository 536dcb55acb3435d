/* Two plain formats for float maps: a line of text, then the samples. */
#include "base/error.h"
#include "base/linear.h"
#include "image/formats.h"

#include <stdlib.h>
#include <string.h>

enum { HEADER_SIZE = 80 };

typedef struct {
    char text[HEADER_SIZE + 1], *at;
} Header;

static void header_start(Header *header, MappedFile file, int skipped)
{
    *header = (Header){.at = header->text + skipped};
    memcpy(header->text, file.bytes, MIN(file.size, HEADER_SIZE));
}

/* Takes a number and the one character that ends it. */
static double header_number(Header *header)
{
    double value = strtod(header->at, &header->at);
    header->at += *header->at != '\0';
    return fabs(value) < 1e9 ? value : 0;
}

/* Gives the samples, and a raster for them unless only the size is wanted. */
static const uint8_t *find_samples(MappedFile file, const Header *header, const double shape[3],
                                   Decoding decoding, Raster *raster)
{
    size_t start = header->at - header->text;
    if (!raster_check_size((int)shape[0], (int)shape[1], (int)shape[2]))
        return NULL;
    *raster = (Raster){(int)shape[0], (int)shape[1], (int)shape[2], .type = SAMPLE_F32};
    if (start + raster_bytes(raster) > file.size) {
        error_set("the file is cut short");
        return NULL;
    }
    if (decoding != DECODE_SIZE)
        *raster = raster_new(raster->width, raster->height, raster->channels, SAMPLE_F32);
    return file.bytes + start;
}

/* "Pf" or "PF", the size and a scale that is negative for little-endian; the bottom row first. */
bool decode_pfm(MappedFile file, Decoding decoding, Raster *raster)
{
    Header header;
    header_start(&header, file, 2);
    double shape[3] = {0, 0, header.text[1] == 'F' ? 3 : 1};
    for (int i = 0; i < 2; i++)
        shape[i] = header_number(&header);
    bool big_endian = header_number(&header) > 0;
    const uint8_t *samples = find_samples(file, &header, shape, decoding, raster);
    if (!samples || !raster->data)
        return samples;
    size_t row = (size_t)raster->width * raster->channels;
    for (size_t y = 0; y < (size_t)raster->height; y++)
        memcpy(raster->f32 + y * row, samples + (raster->height - 1 - y) * row * sizeof(float),
               row * sizeof(float));
    for (size_t i = 0; big_endian && i < row * raster->height; i++)
        raster->u32[i] = __builtin_bswap32(raster->u32[i]);
    return true;
}

bool encode_pfm(FILE *file, const Raster *raster)
{
    size_t row = (size_t)raster->width * raster->channels;
    fprintf(file, "P%c\n%d %d\n-1.0\n", raster->channels == 3 ? 'F' : 'f', raster->width,
            raster->height);
    for (int y = raster->height - 1; y >= 0; y--)
        if (fwrite(raster->f32 + y * row, sizeof(float), row, file) != row)
            return fail_errno("cannot write");
    return true;
}

/* "WIDTH&HEIGHT&CHANNELS&", then one channel after another. */
bool decode_colmap_map(MappedFile file, Decoding decoding, Raster *raster)
{
    Header header;
    double shape[3];
    header_start(&header, file, 0);
    for (int i = 0; i < 3; i++)
        shape[i] = header_number(&header);
    const uint8_t *samples = find_samples(file, &header, shape, decoding, raster);
    if (!samples || !raster->data)
        return samples;
    for (int c = 0; c < raster->channels; c++)
        for (size_t i = 0; i < raster_pixels(raster); i++, samples += sizeof(float))
            memcpy(&raster->f32[i * raster->channels + c], samples, sizeof(float));
    return true;
}

bool encode_colmap_map(FILE *file, const Raster *raster)
{
    float chunk[4096];
    fprintf(file, "%d&%d&%d&", raster->width, raster->height, raster->channels);
    for (int c = 0; c < raster->channels; c++)
        for (size_t done = 0, count; done < raster_pixels(raster); done += count) {
            count = MIN(raster_pixels(raster) - done, sizeof chunk / sizeof *chunk);
            for (size_t i = 0; i < count; i++)
                chunk[i] = raster->f32[(done + i) * raster->channels + c];
            if (fwrite(chunk, sizeof *chunk, count, file) != count)
                return fail_errno("cannot write");
        }
    return true;
}
