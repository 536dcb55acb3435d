/* Image files: JPEG, PNG and TIFF, and float maps in PFM or COLMAP's format. Every error
 * message names the file. */
#pragma once

#include "image/raster.h"

/* Gives the pixels as stored, whatever an orientation tag says: 1 channel for grey, 2 for grey and
 * alpha, 3 for RGB, 4 for RGB and alpha. Palettes and CMYK become RGB. Samples are 8- or 16-bit;
 * a TIFF or a map may hold other types. The content, not the name, tells the format. */
bool image_read(const char *path, Raster *raster);
/* The same, but a PNG with a palette gives its indices. */
bool image_read_labels(const char *path, Raster *raster);
/* Gives the width and height without decoding. Fails if the file is cut short. */
bool image_measure(const char *path, int *width, int *height);

/* The writers make the folders that lead to the file, which gets its name once it is whole. */

/* 8- or 16-bit samples in 1 to 4 channels. */
bool image_write_png(const char *path, const Raster *raster);
/* 8-bit samples in 1 or 3 channels. */
bool image_write_jpeg(const char *path, const Raster *raster);
bool image_write_tiff(const char *path, const Raster *raster);
/* Float samples in 1 or 3 channels. */
bool image_write_pfm(const char *path, const Raster *raster);
bool image_write_colmap_map(const char *path, const Raster *raster);
