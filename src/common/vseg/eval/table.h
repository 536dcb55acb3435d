/* Scores by clip and method, with each method's figures over the set. */
#pragma once

#include "vseg/eval/score.h"

#include <stdio.h>

typedef struct {
    char *clip, *method;
    Score score;
} TableRow;

/* A zeroed one is empty. */
typedef struct {
    TableRow *rows;
    int count;
} Table;

void table_add(Table *table, const char *clip, const char *method, Score score);
/* Over the set, "mean" weighs each clip alike, and "pooled" adds their counts. */
void table_print(const Table *table, bool json, FILE *file);
void table_free(Table *table);
