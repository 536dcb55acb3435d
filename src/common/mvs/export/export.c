#include "mvs/export/export.h"

#include "base/jobs.h"
#include "base/memory.h"
#include "base/progress.h"
#include "image/codec.h"
#include "mvs/export/names.h"
#include "mvs/export/preview.h"
#include "mvs/export/workspace.h"
#include "mvs/worklist.h"

enum { BYTES_PER_PIXEL = 28 };

const char *const export_format_names[] = {"tiff", "pfm", "png", "preview", "colmap", NULL};

typedef struct {
    const Scene *scene;
    const ExportOptions *options;
    const char *folder;
    Worklist list;
    int *name_lengths;
    Progress progress;
} Work;

static bool save(const Work *work, int view, const char *kind, const Raster *raster)
{
    static const struct {
        const char *extension;
        bool (*write)(const char *path, const Raster *raster);
    } formats[] = {[EXPORT_TIFF] = {"tif", image_write_tiff},
                   [EXPORT_PFM] = {"pfm", image_write_pfm},
                   [EXPORT_PNG] = {"png", image_write_png},
                   [EXPORT_PREVIEW] = {"png", image_write_png}};
    char *path = format_text("%s/%s/%.*s.%s", work->folder, kind, work->name_lengths[view],
                             work->scene->names[view], formats[work->options->format].extension);
    bool ok = formats[work->options->format].write(path, raster);
    free(path);
    return ok;
}

static bool save_whole_numbers(const Work *work, int view, const Raster *depth)
{
    const double unit = work->options->depth_unit, fewest_steps = 100;
    double farthest = 0;
    for (size_t i = 0; i < raster_pixels(depth); i++)
        farthest = depth->f32[i] > farthest ? depth->f32[i] : farthest;
    if (farthest > unit * UINT16_MAX || (farthest > 0 && farthest < unit * fewest_steps))
        return fail("the depths of %s reach %g, which does not suit 16 bits in steps of %g: "
                    "give --depth-unit",
                    work->scene->names[view], farthest, unit);
    Raster whole = raster_new(depth->width, depth->height, 1, SAMPLE_U16);
    for (size_t i = 0; i < raster_pixels(depth); i++)
        whole.u16[i] = depth->f32[i] > 0 ? (uint16_t)MAX(depth->f32[i] / unit + 0.5, 1) : 0;
    bool ok = save(work, view, "depth", &whole);
    raster_free(&whole);
    return ok;
}

static bool save_preview(const Work *work, int view, const ExportMaps *maps)
{
    Raster image;
    if (!view_read(&work->scene->views[view], LAYER_IMAGE, &image))
        return false;
    Raster preview = preview_render(&image, maps);
    bool ok = save(work, view, "preview", &preview);
    raster_free(&preview);
    raster_free(&image);
    return ok;
}

static bool save_maps(const Work *work, int view, const ExportMaps *maps)
{
    switch (work->options->format) {
    case EXPORT_PNG:
        return save_whole_numbers(work, view, &maps->depth);
    case EXPORT_PREVIEW:
        return save_preview(work, view, maps);
    default:
        return save(work, view, "depth", &maps->depth) && save(work, view, "normal", &maps->normal);
    }
}

static bool export_view(void *context, int job, int worker)
{
    const Work *work = context;
    const View *view = &work->scene->views[work->list.views[job]];
    ExportMaps maps;
    (void)worker;
    if (work->options->format == EXPORT_COLMAP)
        return workspace_add_view(work->folder, view);
    bool ok = maps_read(view, work->options->original_grid, &maps) &&
              save_maps(work, work->list.views[job], &maps);
    maps_free(&maps);
    return ok;
}

static bool count_view(void *context, int job, int worker)
{
    (void)job, (void)worker;
    progress_advance(&((Work *)context)->progress);
    return true;
}

bool export_views(const Scene *scene, const ExportOptions *options, const CommonOptions *common)
{
    bool colmap = options->format == EXPORT_COLMAP;
    Work work = {.scene = scene, .options = options, .folder = common->output};
    bool ok = worklist_make(&work.list, scene, common,
                            (Needs){colmap ? STAGE_UNDISTORT : STAGE_PATCHMATCH, false}) &&
              (work.list.count || fail("the input holds no view to export")) &&
              plan_file_names(scene, &work.name_lengths) &&
              (!colmap || workspace_begin(work.folder, scene));
    if (ok) {
        work.progress = progress_start("views", work.list.count);
        ok = jobs_run(&(Jobs){work.list.count,
                              workers_for(BYTES_PER_PIXEL * scene_largest_view(scene)), 0, &work,
                              export_view, count_view});
    }
    free(work.name_lengths);
    free(work.list.views);
    return ok;
}
