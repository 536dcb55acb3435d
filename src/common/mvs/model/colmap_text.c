/* cameras.txt, images.txt and points3D.txt. */
#include "base/input.h"
#include "base/memory.h"
#include "mvs/model/colmap.h"
#include "mvs/model/readers.h"
#include "mvs/model/text.h"

#include <ctype.h>
#include <string.h>

static bool read_camera(Colmap *colmap, Text *text)
{
    int64_t id;
    double size[2], parameters[LENS_MAX_PARAMETERS];
    if (!text_integer(text, &id))
        return false;
    const char *name = text_word(text);
    int model = lens_model_named(name);
    if (model < 0)
        return fail("'%.40s' is not a known camera model", name);
    int count = lens_parameter_count(model);
    if (!text_numbers(text, size, 2) || !text_numbers(text, parameters, count))
        return false;
    if (*text->at)
        return fail("a %s camera has only %d parameters", lens_model_name(model), count);
    return colmap_add_camera(colmap, id, model, size, parameters);
}

/* An image's second line holds triples of numbers. People leave it out when it is empty, so it is
 * told from a first line by its form. The points' tracks say all that we need of it. */
static bool lists_observations(const char *line)
{
    size_t words = 1;
    if (line[strspn(line, TEXT_BLANKS "0123456789.+-eEnNaAiIfF()dD")] != '\0')
        return false;
    for (const char *c = line; c[0] && c[1]; c++)
        words += c[0] <= ' ' && c[1] > ' ';
    return words % 3 == 0 && isdigit((unsigned char)line[strlen(line) - 1]);
}

static bool read_image(Colmap *colmap, Text *text)
{
    int64_t id, camera;
    double pose[7];
    return text_integer(text, &id) && text_numbers(text, pose, 7) && text_integer(text, &camera) &&
           colmap_add_image(colmap, id, pose, camera, text->at, strlen(text->at));
}

static bool read_images(Colmap *colmap, Text *text)
{
    for (bool after_image = false; text_next_line(text);) {
        after_image = !after_image || !lists_observations(text->at);
        if (after_image && !read_image(colmap, text))
            return false;
    }
    return colmap_finish_images(colmap);
}

static bool read_cameras(Colmap *colmap, Text *text)
{
    while (text_next_line(text))
        if (!read_camera(colmap, text))
            return false;
    return colmap_finish_cameras(colmap);
}

static bool read_points(Colmap *colmap, Text *text)
{
    while (text_next_line(text)) {
        int64_t id, image, observation;
        double position_colour_error[7];
        if (!text_integer(text, &id) || !text_numbers(text, position_colour_error, 7))
            return false;
        while (*text->at) {
            if (!text_integer(text, &image) || !text_integer(text, &observation))
                return false;
            colmap_add_observer(colmap, image);
        }
        if (!colmap_add_point(colmap, id, position_colour_error))
            return false;
    }
    return true;
}

static bool read_file(Colmap *colmap, const char *folder, const char *name,
                      bool (*parse)(Colmap *, Text *))
{
    Text text;
    bool ok = text_open(&text, folder, name) && parse(colmap, &text);
    return text_close(&text, ok);
}

bool read_colmap_text(const char *folder, bool with_points, Model *model)
{
    Colmap colmap = {.model = model};
    char *points = format_text("%s/points3D.txt", folder);
    bool ok = read_file(&colmap, folder, "cameras.txt", read_cameras) &&
              read_file(&colmap, folder, "images.txt", read_images) &&
              (!with_points || !is_file(points) || read_file(&colmap, points, NULL, read_points));
    free(points);
    return colmap_finish(&colmap, ok);
}
