/* Reads the records of the named streams, one after another, as they arrive. */
#pragma once

#include "stream/record.h"

typedef struct Reader Reader;

/* Where the rasters that come through a pipe are kept. Those in a regular file stay there. */
typedef enum { RASTERS_IN_MEMORY, RASTERS_ON_DISK } RasterStorage;

/* With no paths it reads standard input. Records outlive their reader. */
Reader *reader_new(char *const *paths, int count, RasterStorage storage);
void reader_free(Reader *reader);

/* After the last record it gives an empty one, whose count is 0. An input with no record at all
 * is an error. The caller frees the record. */
bool reader_next(Reader *reader, Record *record);
