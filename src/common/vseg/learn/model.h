/* Learned weights, and their file (formats/video-model.md). */
#pragma once

#include "base/options.h"
#include "vseg/learn/regressor.h"

enum { MODEL_VERSION = 1, MODEL_MAX_BYTES = 1 << 20 };

typedef struct {
    TextList members;
    Regressor regressor;
} Model;

/* NULL gives the model that is built in. */
bool weights_model_read(const char *path, Model *model);
bool weights_model_parse(const char *text, size_t size, Model *model);
/* The note says what it was trained on. */
bool weights_model_write(const Model *model, const char *note, FILE *file);
void weights_model_free(Model *model);
