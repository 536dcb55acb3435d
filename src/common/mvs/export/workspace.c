#include "mvs/export/workspace.h"

#include "base/input.h"
#include "base/memory.h"
#include "image/codec.h"
#include "mvs/export/maps.h"
#include "mvs/export/model_files.h"
#include "mvs/model/readers.h"

#include <string.h>

static bool same_camera(const Photo *photo, const Pinhole *camera)
{
    Pinhole other = lens_pinhole(&photo->lens);
    double difference = fabs(other.fx - camera->fx) + fabs(other.fy - camera->fy) +
                        fabs(other.cx - camera->cx) + fabs(other.cy - camera->cy);
    for (int i = 0; i < 3; i++)
        difference +=
            vec_length(vec_subtract(photo->rotation.row[i], camera->pose.rotation.row[i]));
    return lens_is_pinhole(&photo->lens) && other.width == camera->width &&
           other.height == camera->height && difference < 1e-6 &&
           vec_length(vec_subtract(photo->translation, camera->pose.translation)) <=
               1e-12 * vec_length(photo->translation);
}

static bool describes_scene(const char *sparse, const Scene *scene)
{
    Model model = {0};
    bool same = read_colmap(sparse, false, &model);
    for (const View *view = scene->views; same && view < scene->views + scene->count; view++) {
        int photo = model_find_photo(&model, view->name);
        same =
            !view_present(view) || (photo >= 0 && same_camera(&model.photos[photo], &view->camera));
    }
    model_free(&model);
    return same;
}

/* COLMAP splits a list of sources at commas and semicolons. */
static bool can_list_sources(const Scene *scene, const View *view)
{
    for (int i = 0; i < view->source_count; i++) {
        const View *source = &scene->views[view->sources[i]];
        if (!view_present(source) || strpbrk(source->name, ",;"))
            return false;
    }
    return view->source_count > 0;
}

static void list_sources(const Scene *scene, const View *view, FILE *file)
{
    if (!can_list_sources(scene, view)) {
        fputs("__auto__, 20\n", file);
        return;
    }
    for (int i = 0; i < view->source_count; i++)
        fprintf(file, "%s%s", scene->names[view->sources[i]],
                i + 1 < view->source_count ? ", " : "\n");
}

static bool write_list(const char *folder, const char *name, const Scene *scene, bool with_sources)
{
    Output output = {0};
    char *path = format_text("%s/stereo/%s", folder, name);
    bool ok = is_file(path) || (make_parent_folders(path) && output_open(&output, path));
    for (int i = 0; output.file && i < scene->count; i++) {
        if (!view_present(&scene->views[i]))
            continue;
        fprintf(output.file, "%s\n", scene->names[i]);
        if (with_sources)
            list_sources(scene, &scene->views[i], output.file);
    }
    free(path);
    return output_close(&output, ok);
}

static bool check_names(const Scene *scene)
{
    for (int i = 0; i < scene->count; i++)
        if (strpbrk(scene->names[i], "\r\n") || scene->names[i][0] == '#')
            return fail("COLMAP's lists cannot hold the name %s", scene->names[i]);
    return true;
}

bool workspace_begin(const char *folder, const Scene *scene)
{
    char *sparse = format_text("%s/sparse", folder), *images = format_text("%s/images", folder);
    bool ok = check_names(scene);
    if (ok && (is_folder(sparse) || is_folder(images)))
        ok = describes_scene(sparse, scene) ||
             fail("%s holds another model or other images, which would be lost: "
                  "export to a new folder",
                  folder);
    else if (ok)
        ok = write_model_files(sparse, scene);
    free(sparse);
    free(images);
    return ok && write_list(folder, "patch-match.cfg", scene, true) &&
           write_list(folder, "fusion.cfg", scene, false);
}

static bool write_image(const char *path, const View *view)
{
    static const char *const extensions[] = {".jpg", ".jpeg", ".tif", ".tiff", NULL};
    int kind = find_word(extensions, path + stem_length(path));
    Raster image;
    bool ok = view_read(view, LAYER_IMAGE, &image) &&
              (kind >= 2                              ? image_write_tiff
               : kind >= 0 && image.type == SAMPLE_U8 ? image_write_jpeg
                                                      : image_write_png)(path, &image);
    raster_free(&image);
    return ok;
}

/* COLMAP's own stereo needs the folders even where we have no map to put there. */
static bool write_map(const char *folder, const char *kind, const View *view, const Raster *map)
{
    char *path = format_text("%s/stereo/%s/%s.%s.bin", folder, kind, view->name,
                             view->stage > STAGE_PATCHMATCH ? "geometric" : "photometric");
    bool ok = map->data ? image_write_colmap_map(path, map) : make_parent_folders(path);
    free(path);
    return ok;
}

bool workspace_add_view(const char *folder, const View *view)
{
    ExportMaps maps = {0};
    char *image = format_text("%s/images/%s", folder, view->name);
    bool ok = (is_file(image) || write_image(image, view)) &&
              (!view_has(view, LAYER_DEPTH) || maps_read(view, false, &maps)) &&
              write_map(folder, "depth_maps", view, &maps.depth) &&
              write_map(folder, "normal_maps", view, &maps.normal) &&
              write_map(folder, "consistency_graphs", view, &(Raster){0});
    maps_free(&maps);
    free(image);
    return ok;
}
