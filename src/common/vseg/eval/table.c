#include "vseg/eval/table.h"

#include "base/linear.h"
#include "base/memory.h"

#include <jansson.h>
#include <string.h>

enum { FIGURES = METRIC_COUNT + 4 };

static const char *const figure_names[FIGURES] = {
    "bpr", "vpr", "am", "hm", "bpr_precision", "bpr_recall", "vpr_precision", "vpr_recall"};

/* Names become printable UTF-8, so that they can stand in a table or in JSON. */
static char *printable(const char *name)
{
    json_t *valid = json_string(name);
    char *text = format_text("%s", name);
    for (unsigned char *at = (unsigned char *)text; *at; at++)
        if (*at < ' ' || *at == 127 || (*at > 127 && !valid))
            *at = '?';
    json_decref(valid);
    return text;
}

void table_add(Table *table, const char *clip, const char *method, Score score)
{
    table->rows = grow(table->rows, table->count, sizeof *table->rows);
    table->rows[table->count++] = (TableRow){printable(clip), printable(method), score};
}

static void add_figures(double figures[FIGURES], Score score)
{
    const double parts[] = {counts_precision(score.boundary), counts_recall(score.boundary),
                            counts_precision(score.volume), counts_recall(score.volume)};
    for (int i = 0; i < FIGURES; i++)
        figures[i] += i < METRIC_COUNT ? score_metric(score, i) : parts[i - METRIC_COUNT];
}

static void append_row(json_t *list, const char *clip, const char *method,
                       const double sums[FIGURES], int count)
{
    json_t *row = allocated(json_pack("{ss* ss}", "clip", clip, "method", method));
    for (int i = 0; i < FIGURES; i++)
        json_object_set_new(row, figure_names[i], json_real(sums[i] / count));
    json_array_append_new(list, row);
}

/* Does nothing unless the row is its method's first. */
static void summarise(const Table *table, int first, json_t *means, json_t *pools)
{
    const char *method = table->rows[first].method;
    double sums[FIGURES] = {0}, pooled[FIGURES] = {0};
    Score total = {0};
    int count = 0;
    for (int i = 0; i < table->count; i++) {
        if (strcmp(table->rows[i].method, method) != 0)
            continue;
        if (i < first)
            return;
        add_figures(sums, table->rows[i].score);
        counts_add(&total.boundary, table->rows[i].score.boundary);
        counts_add(&total.volume, table->rows[i].score.volume);
        count++;
    }
    add_figures(pooled, total);
    append_row(means, NULL, method, sums, count);
    append_row(pools, NULL, method, pooled, 1);
}

static void print_rows(const json_t *rows, const char *name, const int widths[2], FILE *file)
{
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        fprintf(file, "%-*s  %-*s", widths[0],
                name ? name : json_string_value(json_object_get(row, "clip")), widths[1],
                json_string_value(json_object_get(row, "method")));
        for (int k = 0; k < FIGURES; k++)
            fprintf(file, "  %6.4f", json_real_value(json_object_get(row, figure_names[k])));
        fputc('\n', file);
    }
}

static void print_text(const Table *table, const json_t *root, FILE *file)
{
    int widths[2] = {sizeof "pooled" - 1, sizeof "method" - 1};
    for (int i = 0; i < table->count; i++) {
        widths[0] = MAX(widths[0], (int)strlen(table->rows[i].clip));
        widths[1] = MAX(widths[1], (int)strlen(table->rows[i].method));
    }
    fprintf(file, "%-*s  %-*s     BPR     VPR      AM      HM   BPR-P   BPR-R   VPR-P   VPR-R\n",
            widths[0], "clip", widths[1], "method");
    print_rows(json_object_get(root, "clips"), NULL, widths, file);
    if (json_array_size(json_object_get(root, "mean")) == (size_t)table->count)
        return;
    print_rows(json_object_get(root, "mean"), "mean", widths, file);
    print_rows(json_object_get(root, "pooled"), "pooled", widths, file);
}

void table_print(const Table *table, bool json, FILE *file)
{
    json_t *root = allocated(json_pack("{s[] s[] s[]}", "clips", "mean", "pooled"));
    for (int i = 0; i < table->count; i++) {
        double figures[FIGURES] = {0};
        add_figures(figures, table->rows[i].score);
        append_row(json_object_get(root, "clips"), table->rows[i].clip, table->rows[i].method,
                   figures, 1);
        summarise(table, i, json_object_get(root, "mean"), json_object_get(root, "pooled"));
    }
    if (json) {
        json_dumpf(root, file, JSON_INDENT(2) | JSON_REAL_PRECISION(8));
        fputc('\n', file);
    } else {
        print_text(table, root, file);
    }
    json_decref(root);
}

void table_free(Table *table)
{
    for (int i = 0; i < table->count; i++) {
        free(table->rows[i].clip);
        free(table->rows[i].method);
    }
    free(table->rows);
    *table = (Table){0};
}
