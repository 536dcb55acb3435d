/* Folders of numbered pictures: frames, and label maps. */
#pragma once

#include "base/options.h"
#include "image/raster.h"

/* The label of a pixel that is not to be judged: 255 in a file of 8 bits, 65535 in one of 16. */
enum { VOID_LABEL = 65535 };

typedef enum { LIST_PICTURES, LIST_FOLDERS } Listed;

/* Adds the paths, in natural order (2 before 10), and leaves out hidden ones. */
bool folder_list(const char *folder, Listed listed, TextList *paths);

/* Label maps, each named by its frame's number: the last digits in its name. */
typedef struct {
    TextList paths;
    int *frames; /* rising */
} LabelFolder;

bool label_folder_open(LabelFolder *folder, const char *path);
/* The frame's file, or NULL. */
const char *label_folder_find(const LabelFolder *folder, int frame);
void label_folder_close(LabelFolder *folder);

/* Gives one channel of 16 bits. Fails unless the map has that size, where the width is not 0. */
bool labels_read(const char *path, int width, int height, Raster *labels);
/* Whether it holds void and otherwise only 0, as a black and white mask does. */
bool labels_are_mask(const Raster *labels);
