/* nerfstudio's transforms.json. A frame's matrix takes the camera to the world, with OpenGL's axes:
 * y up, looking along -z. The cloud stays in that world, where the user's training takes place. */
#include "base/input.h"
#include "base/memory.h"
#include "image/codec.h"
#include "mvs/model/readers.h"

#include <jansson.h>
#include <string.h>

/* A frame's own values override those at the top of the file. */
typedef struct {
    const json_t *root, *frame;
} Frame;

static const json_t *member(Frame frame, const char *key)
{
    const json_t *value = json_object_get(frame.frame, key);
    return value ? value : json_object_get(frame.root, key);
}

static double number(Frame frame, const char *key, double absent)
{
    const json_t *value = member(frame, key);
    return value ? json_number_value(value) : absent;
}

static bool check_numbers(Frame frame)
{
    static const char *const keys[] = {
        "w", "h", "fl_x", "fl_y", "cx", "cy", "k1", "k2", "k3", "k4", "p1", "p2", "camera_angle_x"};
    for (int i = 0; i < COUNT_OF(keys); i++)
        if (member(frame, keys[i]) && !json_is_number(member(frame, keys[i])))
            return fail("%s is not a number", keys[i]);
    return true;
}

static bool read_lens(Frame frame, Photo *photo)
{
    int stored[2] = {0, 0};
    if (!(member(frame, "w") && member(frame, "h")) &&
        !image_measure(photo->path, &stored[0], &stored[1]))
        return false;
    double w = number(frame, "w", stored[0]), h = number(frame, "h", stored[1]);
    const char *name = json_string_value(member(frame, "camera_model"));
    int model = json_is_true(member(frame, "is_fisheye")) ? LENS_OPENCV_FISHEYE
                : name                                    ? lens_model_named(name)
                                                          : LENS_FULL_OPENCV;
    if (model == LENS_EQUIRECTANGULAR)
        return lens_make(model, w, h, (double[]){w, h}, &photo->lens);
    if (model < 0 || model > LENS_FULL_OPENCV)
        return fail("the camera_model %.40s is not supported", name);
    if (!member(frame, "fl_x") && !member(frame, "camera_angle_x"))
        return fail("there is neither fl_x nor camera_angle_x");
    double fx = number(frame, "fl_x", w / 2 / tan(number(frame, "camera_angle_x", 1) / 2));
    double p[LENS_MAX_PARAMETERS] = {fx, number(frame, "fl_y", fx), number(frame, "cx", w / 2),
                                     number(frame, "cy", h / 2)};
    static const char *const terms[2][5] = {{"k1", "k2", "p1", "p2", "k3"},
                                            {"k1", "k2", "k3", "k4", "k5"}};
    bool fisheye = model == LENS_OPENCV_FISHEYE;
    if (fisheye ? number(frame, "p1", 0) != 0 || number(frame, "p2", 0) != 0
                : number(frame, "k4", 0) != 0)
        return fail("%s",
                    fisheye ? "a fisheye camera has no p1 or p2" : "only a fisheye camera has k4");
    for (int i = 0; i < 5; i++)
        p[4 + i] = number(frame, terms[fisheye][i], 0);
    return lens_make(fisheye ? model : LENS_FULL_OPENCV, w, h, p, &photo->lens);
}

static bool read_pose(Frame frame, Photo *photo)
{
    const json_t *matrix = json_object_get(frame.frame, "transform_matrix");
    Vec3 columns[4];
    for (int c = 0; c < 4; c++) {
        double v[3];
        for (int r = 0; r < 3; r++) {
            const json_t *value = json_array_get(json_array_get(matrix, r), c);
            if (!json_is_number(value))
                return fail("the transform_matrix is not 4 by 4 numbers");
            v[r] = json_number_value(value);
        }
        columns[c] = (Vec3){v[0], v[1], v[2]};
    }
    Mat3 rotation = {{columns[0], vec_scale(columns[1], -1), vec_scale(columns[2], -1)}};
    if (!photo_set_pose(photo, rotation, columns[3]))
        return false;
    photo->translation = vec_scale(mat_apply(photo->rotation, columns[3]), -1);
    return true;
}

static char *resolve(const char *json_path, const char *file)
{
    const char *slash = strrchr(json_path, '/');
    int folder_length = slash && *file != '/' ? (int)(slash - json_path) + 1 : 0;
    return format_text("%.*s%s", folder_length, json_path, file);
}

static const char *file_of(const json_t *frame)
{
    const char *file = json_string_value(json_object_get(frame, "file_path"));
    return file ? file : "";
}

/* The length of the folder that all the files are in. Names leave it out. */
static size_t shared_folder_length(const json_t *frames)
{
    const char *first = file_of(json_array_get(frames, 0));
    size_t length = strlen(first);
    for (size_t i = 0; i < json_array_size(frames); i++)
        while (length && (first[length - 1] != '/' ||
                          strncmp(first, file_of(json_array_get(frames, i)), length) != 0))
            length--;
    return length;
}

static bool read_frame(Frame frame, const char *path, const char *images, size_t folder_length,
                       Model *model)
{
    const char *listed = file_of(frame.frame);
    if (!*listed)
        return fail("there is no file_path");
    /* NeRF's own data sets leave the extension out. */
    char *file = format_text("%s%s", listed, listed[stem_length(listed)] ? "" : ".png");
    Photo *photo = model_add_photo(model, file + folder_length, strlen(file + folder_length));
    if (photo) {
        const char *mask = json_string_value(json_object_get(frame.frame, "mask_path"));
        photo->path = images ? format_text("%s/%s", images, photo->name) : resolve(path, file);
        photo->mask_path = mask ? resolve(path, mask) : NULL;
    }
    free(file);
    return photo && check_numbers(frame) && read_lens(frame, photo) && read_pose(frame, photo);
}

static bool read_frames(const json_t *root, const char *path, const char *images, Model *model)
{
    const json_t *frames = json_object_get(root, "frames");
    size_t folder_length = shared_folder_length(frames);
    for (size_t i = 0; i < json_array_size(frames); i++)
        if (!read_frame((Frame){root, json_array_get(frames, i)}, path, images, folder_length,
                        model))
            return fail_in("frame %zu", i);
    return model_sort_photos(model);
}

bool read_nerfstudio(const char *path, const char *images, Model *model)
{
    json_error_t error;
    MappedFile file;
    if (!file_map(path, &file))
        return false;
    size_t mark = byte_order_mark_length(file.bytes, file.size);
    json_t *root = json_loadb((const char *)file.bytes + mark, file.size - mark,
                              JSON_DECODE_INT_AS_REAL, &error);
    file_unmap(&file);
    if (!root)
        return fail("%s, line %d: %s", path, error.line, error.text);
    bool ok = read_frames(root, path, images, model) || fail_in("%s", path);
    json_decref(root);
    return ok;
}
