#include "base/options.h"

#include "base/memory.h"

#include <getopt.h>
#include <math.h>
#include <string.h>

enum { MAX_OPTIONS = 64, FIRST_LONG_CODE = 256, HELP_COLUMN = 26, LINE_SIZE = 256 };

int find_word(const char *const *words, const char *word)
{
    for (int i = 0; words[i]; i++)
        if (strcasecmp(words[i], word) == 0)
            return i;
    return -1;
}

static void name_argument(const Option *option, char text[LINE_SIZE])
{
    int length = snprintf(text, LINE_SIZE, "%s", option->argument ? option->argument : "");
    if (option->argument || !option->choices)
        return;
    for (int i = 0; option->choices[i] && length < LINE_SIZE; i++)
        length +=
            snprintf(text + length, LINE_SIZE - length, "%s%s", i ? "|" : "", option->choices[i]);
}

static bool store_number(const Option *option, const char *text)
{
    char *end;
    double value = strtod(text, &end);
    bool in_range = value >= option->minimum && value <= option->maximum;
    if (end == text || *end || !in_range || (option->integer && value != floor(value)))
        return fail("'%s' is not a %snumber from %.10g to %.10g", text,
                    option->integer ? "whole " : "", option->minimum, option->maximum);
    if (option->integer)
        *option->integer = (int)value;
    else
        *option->real = value;
    return true;
}

static bool store_choice(const Option *option, const char *text)
{
    char choices[LINE_SIZE];
    name_argument(&(Option){.choices = option->choices}, choices);
    *option->choice = find_word(option->choices, text);
    return *option->choice >= 0 || fail("'%s' is not one of %s", text, choices);
}

static bool store(const Option *option, char *text)
{
    if (option->integer || option->real)
        return store_number(option, text);
    if (option->choice)
        return store_choice(option, text);
    if (option->parse)
        return option->parse(text);
    if (option->flag)
        *option->flag = true;
    if (option->text)
        *option->text = text;
    if (option->list)
        text_list_add(option->list, text);
    return true;
}

static int code_of(const Option *table, int index)
{
    return table[index].letter ? table[index].letter : FIRST_LONG_CODE + index;
}

static const Option *find_code(const Option *table, int code)
{
    for (int i = 0; table[i].name; i++)
        if (code_of(table, i) == code)
            return &table[i];
    return NULL;
}

static bool refuse(const Option *table, const char *word)
{
    const Option *option = find_code(table, optopt);
    if (option)
        return fail("--%s %s", option->name, option->flag ? "takes no value" : "needs a value");
    return optopt ? fail("unknown option -%c", optopt) : fail("unknown option %s", word);
}

bool options_parse(const Option *table, int argc, char **argv, TextList *arguments)
{
    struct option longs[MAX_OPTIONS + 1] = {0};
    char letters[2 * MAX_OPTIONS + 2] = ":", *end = letters + 1;
    for (int i = 0; table[i].name && i < MAX_OPTIONS; i++) {
        longs[i] = (struct option){table[i].name, !table[i].flag, NULL, code_of(table, i)};
        if (table[i].letter)
            end += sprintf(end, table[i].flag ? "%c" : "%c:", table[i].letter);
    }
    optind = 0;
    for (int code; (code = getopt_long(argc, argv, letters, longs, NULL)) != -1;) {
        const Option *option = find_code(table, code);
        if (!option)
            return refuse(table, argv[optind - 1]);
        if (!store(option, optarg))
            return fail_in("--%s", option->name);
    }
    *arguments = (TextList){argv + optind, argc - optind};
    return true;
}

void options_describe(const Option *table, FILE *file)
{
    for (const Option *option = table; option->name; option++) {
        char argument[LINE_SIZE];
        name_argument(option, argument);
        int width =
            option->letter ? fprintf(file, "  -%c, ", option->letter) : fprintf(file, "%6s", "");
        width += fprintf(file, "--%s%s%s", option->name, *argument ? " " : "", argument);
        if (width >= HELP_COLUMN - 1)
            width = fprintf(file, "\n") - 1;
        fprintf(file, "%*s%s\n", HELP_COLUMN - width, "", option->help);
    }
}

bool parse_numbers(const char *text, int count, double *values)
{
    for (int i = 0; i < count; i++) {
        char *end;
        values[i] = strtod(text, &end);
        if (end == text || !isfinite(values[i]) || *end != (i + 1 < count ? ',' : '\0'))
            return false;
        text = end + 1;
    }
    return true;
}

void text_list_add(TextList *list, char *text)
{
    list->items = (char **)grow((void *)list->items, list->count, sizeof *list->items);
    list->items[list->count++] = text;
}

void text_list_free(TextList *list)
{
    for (int i = 0; i < list->count; i++)
        free(list->items[i]);
    free((void *)list->items);
    *list = (TextList){0};
}
