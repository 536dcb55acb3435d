/* Finds the model, the photographs and their masks where the usual programs leave them. */
#include "base/input.h"
#include "base/memory.h"
#include "base/progress.h"
#include "mvs/model/readers.h"

#include <string.h>
#include <sys/stat.h>

static bool holds(const char *folder, const char *name)
{
    struct stat status;
    char *path = format_text("%s/%s", folder, name);
    bool found = stat(path, &status) == 0;
    free(path);
    return found;
}

/* The first of the places, which end with NULL, that exists below the folder; or NULL. */
static char *find_place(const char *folder, const char *const *places)
{
    for (; *places; places++)
        if (holds(folder, *places))
            return format_text("%s/%s", folder, *places);
    return NULL;
}

static char *find_colmap_folder(const char *project)
{
    static const char *const places[] = {
        "", "/sparse/0", "/sparse", "/colmap/sparse/0", "/dense/sparse", "/0"};
    for (int i = 0; i < COUNT_OF(places); i++) {
        char *folder = format_text("%s%s", project, places[i]);
        if (holds(folder, "cameras.bin") || holds(folder, "cameras.txt"))
            return folder;
        free(folder);
    }
    return NULL;
}

static char *find_images(const ModelPaths *paths, const char *model_folder)
{
    static const char *const places[] = {"images",       "blended_images",  "../images",
                                         "../../images", "../../../images", NULL};
    char *images =
        paths->images ? format_text("%s", paths->images) : find_place(model_folder, places);
    if (images && is_folder(images))
        return images;
    if (images)
        error_set("%s is not a folder", images);
    else
        error_set("there is no folder 'images' beside %s: name it after the model", model_folder);
    free(images);
    return NULL;
}

bool read_colmap(const char *folder, bool with_points, Model *model)
{
    bool binary = holds(folder, "cameras.bin") &&
                  (holds(folder, "images.bin") || !holds(folder, "cameras.txt"));
    return (binary ? read_colmap_binary : read_colmap_text)(folder, with_points, model);
}

static bool read_colmap_project(const char *folder, const char *images, Model *model)
{
    if (!read_colmap(folder, true, model))
        return false;
    for (int i = 0; i < model->photo_count; i++) {
        Photo *photo = &model->photos[i];
        photo->path = *photo->name == '/' ? format_text("%s", photo->name)
                                          : format_text("%s/%s", images, photo->name);
    }
    char *config = find_place(folder, (const char *const[]){"../stereo/patch-match.cfg", NULL});
    bool ok = !config || read_patch_match_config(config, model);
    free(config);
    return ok;
}

static bool read_folder(const ModelPaths *paths, Model *model)
{
    char *colmap = find_colmap_folder(paths->model);
    if (!colmap && !holds(paths->model, "cams"))
        return fail("%s holds no model: no cameras.bin or cameras.txt, here or in sparse/ or "
                    "sparse/0/, no transforms.json and no cams/",
                    paths->model);
    if (colmap && strcmp(colmap, paths->model) != 0 && holds(colmap, "../1"))
        report("of several models, using %s", colmap);
    char *images = NULL;
    bool ok = colmap && paths->cameras_only
                  ? read_colmap(colmap, false, model)
                  : (images = find_images(paths, colmap ? colmap : paths->model)) &&
                        (colmap ? read_colmap_project(colmap, images, model)
                                : read_mvsnet(paths->model, images, model));
    free(images);
    free(colmap);
    return ok;
}

/* Keeps the path if the file exists. */
static bool try_file(char **kept, char *path)
{
    if (!is_file(path)) {
        free(path);
        return false;
    }
    free(*kept);
    *kept = path;
    return true;
}

/* COLMAP's name, OpenMVS's name, and the plain one that many scripts write. */
static bool find_mask(Photo *photo, const char *folder)
{
    int stem = stem_length(photo->name);
    return try_file(&photo->mask_path, format_text("%s/%s.png", folder, photo->name)) ||
           try_file(&photo->mask_path,
                    format_text("%s/%.*s.mask.png", folder, stem, photo->name)) ||
           try_file(&photo->mask_path, format_text("%s/%.*s.png", folder, stem, photo->name));
}

static bool find_masks(const ModelPaths *paths, Model *model)
{
    char *folder = paths->masks ? format_text("%s", paths->masks)
                                : find_place(paths->model, (const char *const[]){"masks", NULL});
    int in_folder = 0, masked = 0;
    for (int i = 0; i < model->photo_count; i++) {
        Photo *photo = &model->photos[i];
        if (folder && (paths->masks || !photo->mask_path))
            in_folder += find_mask(photo, folder);
        if (!photo->mask_path)
            try_file(&photo->mask_path,
                     format_text("%.*s.mask.png", stem_length(photo->path), photo->path));
        masked += photo->mask_path != NULL;
    }
    free(folder);
    if (paths->masks && !in_folder)
        return fail("%s holds no mask named after an image, such as %s.png", paths->masks,
                    model->photos[0].name);
    if (masked)
        report("%d of %d images have a mask", masked, model->photo_count);
    return true;
}

char *find_depth_map(const char *folder, const char *name)
{
    static const char *const endings[] = {".tif", ".tiff",          ".pfm",
                                          ".png", ".geometric.bin", ".photometric.bin"};
    const int lengths[] = {(int)strlen(name), stem_length(name)};
    char *path = NULL;
    for (int l = 0; l < COUNT_OF(lengths); l++)
        for (int e = 0; e < COUNT_OF(endings); e++)
            if (try_file(&path, format_text("%s/%.*s%s", folder, lengths[l], name, endings[e])))
                return path;
    error_set("%s holds no depth map for %s, such as %.*s.tif", folder, name, lengths[1], name);
    return NULL;
}

bool model_read(const ModelPaths *paths, Model *model)
{
    struct stat status;
    *model = (Model){0};
    if (stat(paths->model, &status) != 0)
        return fail_errno("cannot read %s", paths->model);
    if (!S_ISDIR(status.st_mode) &&
        strcasecmp(paths->model + stem_length(paths->model), ".json") != 0)
        return fail("%s is neither a model's folder nor a .json file", paths->model);
    char *json = S_ISDIR(status.st_mode)
                     ? find_place(paths->model, (const char *const[]){"transforms.json", NULL})
                     : format_text("%s", paths->model);
    bool ok = json ? read_nerfstudio(json, paths->images, model) : read_folder(paths, model);
    free(json);
    for (int i = 0; ok && paths->depths && i < model->photo_count; i++)
        ok = (model->photos[i].depth_path = find_depth_map(paths->depths, model->photos[i].name));
    return ok && (paths->cameras_only || find_masks(paths, model));
}
