/* The formats behind image/codec.h. A decoder that fails may leave a raster to free. */
#pragma once

#include "base/input.h"
#include "image/raster.h"

#include <stdio.h>

typedef enum { DECODE_SIZE, DECODE_COLOURS, DECODE_LABELS } Decoding;

bool decode_jpeg(MappedFile file, Decoding decoding, Raster *raster);
bool decode_png(MappedFile file, Decoding decoding, Raster *raster);
bool decode_pfm(MappedFile file, Decoding decoding, Raster *raster);
bool decode_colmap_map(MappedFile file, Decoding decoding, Raster *raster);

bool encode_jpeg(FILE *file, const Raster *raster);
bool encode_png(FILE *file, const Raster *raster);
bool encode_pfm(FILE *file, const Raster *raster);
bool encode_colmap_map(FILE *file, const Raster *raster);
