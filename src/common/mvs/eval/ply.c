#include "mvs/eval/ply.h"

#include "base/memory.h"
#include "base/options.h"
#include "mvs/model/text.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

enum { MAX_PROPERTIES = 256 };

/* In pairs of two names for one type, from the narrowest. */
static const char *const types[] = {"char",   "int8",    "uchar",  "uint8",   "short", "int16",
                                    "ushort", "uint16",  "int",    "int32",   "uint",  "uint32",
                                    "float",  "float32", "double", "float64", NULL};
static const int type_bytes[] = {1, 1, 2, 2, 4, 4, 4, 8};
enum { TYPE_FLOAT = 6, TYPE_DOUBLE = 7 };

typedef struct {
    int bytes, item_bytes; /* a list has the latter, and the former is its count's */
    int axis;              /* -1 if it is not x, y or z */
} Property;

typedef struct {
    bool binary;
    int64_t count;
    Property properties[MAX_PROPERTIES];
    int property_count;
    unsigned axes; /* a bit for each that was found */
} Layout;

static bool read_type(const char *word, int *type)
{
    int index = find_word(types, word);
    *type = MAX(index, 0) / 2;
    return index >= 0 || fail("'%.40s' is not a type of PLY's", word);
}

static bool read_property(Text *text, Layout *layout)
{
    const char *word = text_word(text);
    bool list = strcmp(word, "list") == 0;
    int type, item_type = 0;
    if (!read_type(list ? text_word(text) : word, &type) ||
        (list && !read_type(text_word(text), &item_type)))
        return false;
    int axis = find_word((const char *const[]){"x", "y", "z", NULL}, text_word(text));
    if (axis >= 0 && (list || type < TYPE_FLOAT))
        return fail("a coordinate is neither float nor double");
    if (layout->property_count == MAX_PROPERTIES)
        return fail("a vertex has more than %d properties", MAX_PROPERTIES);
    layout->properties[layout->property_count++] =
        (Property){type_bytes[type], list ? type_bytes[item_type] : 0, axis};
    layout->axes |= axis >= 0 ? 1U << axis : 0;
    return true;
}

static bool read_header(Text *text, Layout *layout)
{
    if (!text_next_line(text) || strcmp(text->at, "ply") != 0)
        return fail("not a PLY file");
    for (int elements = 0; text_next_line(text);) {
        const char *word = text_word(text);
        bool ok = true;
        if (strcmp(word, "end_header") == 0)
            return layout->axes == 7 || fail("the vertices lack x, y or z");
        if (strcmp(word, "format") == 0) {
            word = text_word(text);
            layout->binary = strcmp(word, "binary_little_endian") == 0;
            ok = layout->binary || strcmp(word, "ascii") == 0 ||
                 fail("the format is neither ascii nor binary_little_endian");
        } else if (strcmp(word, "element") == 0 && elements++ == 0) {
            ok = (strcmp(text_word(text), "vertex") == 0 || fail("the vertices must come first")) &&
                 text_integer(text, &layout->count);
        } else if (strcmp(word, "property") == 0 && elements == 1) {
            ok = read_property(text, layout);
        }
        if (!ok)
            return false;
    }
    return fail("the header does not end");
}

static bool read_binary_property(FILE *file, const Property *property, double *value)
{
    union {
        uint64_t count;
        float single;
        double real;
    } field = {0};
    if (fread_unlocked(&field, property->bytes, 1, file) != 1)
        return false;
    *value = property->bytes == type_bytes[TYPE_DOUBLE] ? field.real : field.single;
    for (uint64_t items = property->item_bytes ? field.count : 0; items > 0; items--)
        if (fread_unlocked(&field, property->item_bytes, 1, file) != 1)
            return false;
    return true;
}

static bool read_text_property(Text *text, const Property *property, double *value)
{
    bool ok = text_has_more(text) && text_numbers(text, value, 1);
    for (int64_t i = 0; ok && property->item_bytes && (double)i < *value; i++)
        ok = *text_word(text);
    return ok;
}

static bool read_vertices(Text *text, const Layout *layout, Vec3 origin, Points *points)
{
    while ((int64_t)points->count < layout->count) {
        double xyz[3] = {0}, value;
        for (int i = 0; i < layout->property_count; i++) {
            const Property *property = &layout->properties[i];
            if (!(layout->binary ? read_binary_property(text->file, property, &value)
                                 : read_text_property(text, property, &value)))
                return fail("vertex %zu of %" PRId64 " is missing or malformed", points->count + 1,
                            layout->count);
            if (property->axis >= 0)
                xyz[property->axis] = value;
        }
        Vec3 position = vec_subtract((Vec3){xyz[0], xyz[1], xyz[2]}, origin);
        if (!(vec_dot(position, position) < 1e36))
            return fail("vertex %zu has no finite position", points->count + 1);
        points->items = grow(points->items, points->count, sizeof *points->items);
        points->items[points->count++] = point_of(position);
    }
    return true;
}

bool ply_read_points(const char *path, Vec3 origin, Points *points)
{
    Text text;
    Layout layout = {0};
    *points = (Points){0};
    bool ok = text_open(&text, strcmp(path, "-") == 0 ? "/dev/stdin" : path, NULL) &&
              (!isatty(fileno(text.file)) || fail("it is a terminal: pipe a cloud in")) &&
              read_header(&text, &layout) && read_vertices(&text, &layout, origin, points);
    return text_close(&text, ok);
}
