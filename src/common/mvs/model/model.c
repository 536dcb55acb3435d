#include "base/memory.h"
#include "mvs/model/readers.h"

#include <string.h>

Photo *model_add_photo(Model *model, const char *name, size_t length)
{
    if (length == 0 || length > MODEL_MAX_NAME) {
        error_set("an image's name has %zu bytes, not 1 to %d", length, MODEL_MAX_NAME);
        return NULL;
    }
    if (model->photo_count == MODEL_MAX_PHOTOS) {
        error_set("there are more than %d images", MODEL_MAX_PHOTOS);
        return NULL;
    }
    model->photos = grow(model->photos, model->photo_count, sizeof *model->photos);
    Photo *photo = &model->photos[model->photo_count++];
    *photo =
        (Photo){.name = format_text("%.*s", (int)length, name), .position = model->photo_count - 1};
    return photo;
}

static bool is_rotation(Mat3 m)
{
    const double rounding = 0.01;
    for (int i = 0; i < 3; i++) {
        Vec3 expected = vec_cross(m.row[(i + 1) % 3], m.row[(i + 2) % 3]);
        if (!(vec_length(vec_subtract(m.row[i], expected)) < rounding &&
              fabs(vec_length(m.row[i]) - 1) < rounding))
            return false;
    }
    return true;
}

bool photo_set_pose(Photo *photo, Mat3 rotation, Vec3 translation)
{
    const double farthest = 1e18;
    if (!is_rotation(rotation))
        return fail("the pose of %s holds no rotation", photo->name);
    if (!(vec_length(translation) < farthest))
        return fail("the pose of %s has no finite position", photo->name);
    Vec3 z = vec_unit(rotation.row[2]), x = vec_unit(vec_cross(rotation.row[1], z));
    photo->rotation = (Mat3){{x, vec_cross(z, x), z}};
    photo->translation = translation;
    return true;
}

void model_add_source(Model *model, int photo, int source)
{
    Photo *p = &model->photos[photo];
    for (int i = 0; i < p->source_count; i++)
        if (p->sources[i] == source)
            return;
    if (source == photo)
        return;
    p->sources = grow(p->sources, p->source_count, sizeof *p->sources);
    p->sources[p->source_count++] = source;
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(((const Photo *)a)->name, ((const Photo *)b)->name);
}

bool model_sort_photos(Model *model)
{
    if (model->photo_count == 0)
        return fail("there are no posed images");
    qsort(model->photos, model->photo_count, sizeof *model->photos, compare_names);
    for (int i = 1; i < model->photo_count; i++)
        if (compare_names(&model->photos[i - 1], &model->photos[i]) == 0)
            return fail("the image %s is listed twice", model->photos[i].name);
    return true;
}

int model_find_photo(const Model *model, const char *name)
{
    const Photo key = {.name = (char *)name};
    const Photo *photo =
        bsearch(&key, model->photos, model->photo_count, sizeof key, compare_names);
    return photo ? (int)(photo - model->photos) : -1;
}

void model_free(Model *model)
{
    for (int i = 0; i < model->photo_count; i++) {
        free(model->photos[i].name);
        free(model->photos[i].path);
        free(model->photos[i].mask_path);
        free(model->photos[i].depth_path);
        free(model->photos[i].sources);
    }
    free(model->photos);
    shelves_free(model->points);
    *model = (Model){0};
}
