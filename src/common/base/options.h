/* Command lines. One table of options gives the parser and the help. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

typedef struct {
    char **items;
    int count;
} TextList;

void text_list_add(TextList *list, char *text);
/* Frees the texts too. */
void text_list_free(TextList *list);

/* Exactly one of the destinations is set. An option that is not given leaves it untouched. */
typedef struct {
    const char *name;     /* without the dashes; NULL ends a table */
    const char *argument; /* its name in the help; a choice shows its choices instead */
    const char *help;
    char letter; /* the short form, if any */

    bool *flag;
    int *integer; /* from minimum to maximum */
    double *real; /* from minimum to maximum */
    const char **text;
    TextList *list;                  /* the option may be repeated */
    int *choice;                     /* the index of the word in `choices` */
    bool (*parse)(const char *text); /* anything else; says why it fails */

    double minimum, maximum;
    const char *const *choices; /* ends with NULL */
} Option;

/* Stores the options' values and gives the other arguments, which point into argv. */
bool options_parse(const Option *table, int argc, char **argv, TextList *arguments);
void options_describe(const Option *table, FILE *file);

/* The index of a word in a list that ends with NULL, in any letter case; -1 if absent. */
int find_word(const char *const *words, const char *word);
/* Reads exactly `count` finite numbers with commas between them. */
bool parse_numbers(const char *text, int count, double *values);
