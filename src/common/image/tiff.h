/* Rasters as TIFFs in memory, with their samples unchanged. */
#pragma once

#include "image/raster.h"

/* Compression costs time: it is for rasters such as labels, which it shrinks many times. */
typedef enum { TIFF_PLAIN, TIFF_COMPRESSED } TiffCoding;

typedef void Fetch(void *to, const void *from, size_t bytes);

/* The TIFF holds a checksum of the samples. The caller frees the bytes. */
uint8_t *tiff_encode(const Raster *raster, TiffCoding coding, size_t *size);
/* For samples that lie elsewhere, as on a GPU: `fetch` copies them straight into a plain TIFF.
 * The caller gives the bytes to pages_release(). */
uint8_t *tiff_encode_fetched(const Raster *raster, Fetch *fetch, size_t *size);
/* Reads strips or tiles, interleaved or planar, and verifies our checksum where there is one. */
bool tiff_decode(const uint8_t *bytes, size_t size, Raster *raster);
/* Like tiff_decode(), but where it can it borrows the samples from the bytes. Either way a byte
 * after them may be read. */
bool tiff_borrow(const uint8_t *bytes, size_t size, Raster *raster);
/* Likewise, for bytes whose checksum has been verified before. */
bool tiff_borrow_again(const uint8_t *bytes, size_t size, Raster *raster);
/* Gives the size, channels and type, with no data. */
bool tiff_describe(const uint8_t *bytes, size_t size, Raster *raster);
/* Decodes or describes a picture: palettes, inks and samples of under 8 bits become RGBA. */
bool tiff_decode_picture(const uint8_t *bytes, size_t size, bool with_samples, Raster *raster);
