/* MVSNet's layout: cams/00000000_cam.txt, images/00000000.jpg and an optional pair.txt.
 *
 * A camera file holds `extrinsic`, a 4x4 world-to-camera matrix, `intrinsic`, a 3x3 matrix and a
 * depth range. Data sets disagree on what a range of two numbers means, so only the form `min
 * interval count max` is used. */
#include "base/input.h"
#include "base/memory.h"
#include "image/codec.h"
#include "mvs/model/readers.h"
#include "mvs/model/text.h"

#include <dirent.h>
#include <inttypes.h>
#include <string.h>

#define CAMERA_SUFFIX "_cam.txt"

static bool read_matrix(Text *text, const char *title, double *values, int count)
{
    if (!text_has_more(text) || strcasecmp(text_word(text), title) != 0)
        return fail("the word '%s' is missing", title);
    for (int i = 0; i < count; i++)
        if (!text_has_more(text) || !text_numbers(text, &values[i], 1))
            return *text->at ? false : fail("the %s matrix needs %d numbers", title, count);
    return true;
}

static bool read_range(Text *text, Photo *photo)
{
    double range[4] = {0};
    for (int i = 0; i < 4 && text_has_more(text); i++)
        if (!text_numbers(text, &range[i], 1))
            return false;
    if (range[0] > 0 && range[3] > range[0] && isfinite(range[3])) {
        photo->nearest = range[0];
        photo->farthest = range[3];
    }
    return true;
}

static bool read_camera(Text *text, Photo *photo, int width, int height)
{
    double e[16], k[9];
    if (!read_matrix(text, "extrinsic", e, 16) || !read_matrix(text, "intrinsic", k, 9) ||
        !lens_make(LENS_PINHOLE, width, height, (double[]){k[0], k[4], k[2], k[5]}, &photo->lens))
        return false;
    if (fabs(k[2] / width - 0.5) > 0.24 && fabs(k[5] / height - 0.5) > 0.24)
        return fail("the principal point (%g, %g) is for another size than the %dx%d of %s", k[2],
                    k[5], width, height, photo->path);
    Mat3 rotation = {{{e[0], e[1], e[2]}, {e[4], e[5], e[6]}, {e[8], e[9], e[10]}}};
    return photo_set_pose(photo, rotation, (Vec3){e[3], e[7], e[11]}) && read_range(text, photo);
}

static Photo *add_photo(Model *model, const char *images, const char *stem, int length)
{
    static const char *const extensions[] = {"jpg", "png", "jpeg", "tif", "tiff",
                                             "JPG", "PNG", "JPEG", "TIF", "TIFF"};
    for (int i = 0; i < COUNT_OF(extensions); i++) {
        char *path = format_text("%s/%.*s.%s", images, length, stem, extensions[i]);
        const char *name = path + strlen(images) + 1;
        if (is_file(path)) {
            Photo *photo = model_add_photo(model, name, strlen(name));
            if (photo)
                photo->path = format_text("%s", path);
            free(path);
            return photo;
        }
        free(path);
    }
    error_set("%s has no image named %.*s.jpg or .png", images, length, stem);
    return NULL;
}

static bool read_view(const char *cameras, const char *file, const char *images, Model *model)
{
    int width, height;
    Text text;
    Photo *photo = add_photo(model, images, file, (int)(strlen(file) - strlen(CAMERA_SUFFIX)));
    if (!photo || !image_measure(photo->path, &width, &height))
        return false;
    bool ok = text_open(&text, cameras, file) && read_camera(&text, photo, width, height);
    return text_close(&text, ok);
}

static int is_camera_file(const struct dirent *entry)
{
    const char *suffix = strstr(entry->d_name, CAMERA_SUFFIX);
    return suffix && strcmp(suffix, CAMERA_SUFFIX) == 0 && entry->d_name[0] != '.';
}

static bool read_views(const char *cameras, const char *images, Model *model)
{
    struct dirent **entries;
    int count = scandir(cameras, &entries, is_camera_file, alphasort);
    if (count < 0)
        return fail_errno("cannot read %s", cameras);
    bool ok = true;
    for (int i = 0; i < count; i++) {
        ok = ok && read_view(cameras, entries[i]->d_name, images, model);
        free(entries[i]);
    }
    free(entries);
    return ok && (model_sort_photos(model) || fail_in("%s", cameras));
}

static int compare_number_to_name(const void *number, const void *photo)
{
    int64_t a = *(const int64_t *)number, b = strtoll(((const Photo *)photo)->name, NULL, 10);
    return (a > b) - (a < b);
}

static bool read_view_number(Text *text, const Model *model, int *index)
{
    int64_t number;
    if (!text_integer(text, &number))
        return false;
    const Photo *photo =
        bsearch(&number, model->photos, model->photo_count, sizeof *photo, compare_number_to_name);
    *index = photo ? (int)(photo - model->photos) : -1;
    return photo || fail("view %" PRId64 " has no camera file", number);
}

/* The number of views; then for each a line with its number, and `count id score id score ...`. */
static bool read_pairs(Text *text, Model *model)
{
    int64_t count;
    text_next_line(text);
    for (int photo, source; text_next_line(text);) {
        if (!read_view_number(text, model, &photo))
            return false;
        text_has_more(text);
        if (!text_integer(text, &count))
            return false;
        for (double score; count > 0; count--) {
            if (!read_view_number(text, model, &source) || !text_numbers(text, &score, 1))
                return false;
            model_add_source(model, photo, source);
        }
    }
    return true;
}

static bool read_pair_file(const char *folder, Model *model)
{
    Text text;
    char *path = format_text("%s/pair.txt", folder);
    bool ok = !is_file(path) ||
              text_close(&text, text_open(&text, path, NULL) && read_pairs(&text, model));
    free(path);
    return ok;
}

bool read_mvsnet(const char *folder, const char *images, Model *model)
{
    char *cameras = format_text("%s/cams", folder);
    bool ok = read_views(cameras, images, model) && read_pair_file(folder, model);
    free(cameras);
    return ok;
}
