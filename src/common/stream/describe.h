/* Records as people and scripts read them. */
#pragma once

#include "stream/record.h"

void describe_heading(FILE *file);
/* One line of a table: the type, the index, stage and name where there are any, and the rasters. */
bool describe_as_row(const Record *record, FILE *file);
/* One JSON object. A raster is given by its size, type and bytes. */
bool describe_as_json(const Record *record, FILE *file);
/* Decodes every raster, which tests its checksum. */
bool check_rasters(const Record *record);
