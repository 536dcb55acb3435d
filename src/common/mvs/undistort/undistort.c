#include "mvs/undistort/undistort.h"

#include "base/input.h"
#include "base/jobs.h"
#include "base/memory.h"
#include "base/progress.h"
#include "image/resize.h"
#include "mvs/scene.h"
#include "mvs/undistort/canvas.h"
#include "mvs/undistort/picture.h"

#include <inttypes.h>
#include <string.h>
#include <xxhash.h>

enum { FAULTS_SHOWN = 5, BYTES_PER_PIXEL = 9 };

typedef struct {
    int first_view; /* a panorama has several */
    uint64_t hash;
    char *fault;
} Entry;

typedef struct {
    const Model *model;
    const UndistortOptions *options;
    Output *output;
    Entry *entries;
    char **names;
    int view_count;
    char id[17];
    Record (*records)[MAX_CANVASES]; /* for each worker */
    Progress progress;
} Work;

static bool plan(const Work *work, const Photo *photo, Canvas *canvases, int *count)
{
    return canvases_plan(&photo->lens, work->options->max_size, canvases, count) ||
           fail_in("%s", photo->name);
}

/* Names the first few faulty files in one line, so that one run reveals them together. */
static bool check_files(Work *work)
{
    const Model *model = work->model;
    char text[ERROR_SIZE] = "";
    int faults = 0;
#pragma omp parallel for schedule(dynamic)
    for (int i = 0; i < model->photo_count; i++)
        if (!picture_check(&model->photos[i], &work->entries[i].hash))
            work->entries[i].fault = format_text("%s", error_message());
    for (int i = 0; i < model->photo_count; i++) {
        char *fault = work->entries[i].fault;
        if (fault && ++faults <= FAULTS_SHOWN)
            snprintf(text + strlen(text), sizeof text - strlen(text), "%s%s",
                     faults > 1 ? "; " : "", fault);
        free(fault);
    }
    if (faults > FAULTS_SHOWN)
        return fail("%s; and %d more images are faulty", text, faults - FAULTS_SHOWN);
    return !faults || fail("%s", text);
}

static bool name_views(Work *work)
{
    Canvas canvases[MAX_CANVASES];
    for (int i = 0, count = 0; i < work->model->photo_count; i++) {
        const Photo *photo = &work->model->photos[i];
        if ((i == 0 || !lenses_equal(&photo->lens, &photo[-1].lens)) &&
            !plan(work, photo, canvases, &count))
            return false;
        work->entries[i].first_view = work->view_count;
        for (int c = 0, stem = stem_length(photo->name); c < count; c++) {
            const char *face = canvases[c].face;
            work->names = grow(work->names, work->view_count, sizeof *work->names);
            work->names[work->view_count++] =
                format_text("%.*s%s%s%s", stem, photo->name, face ? "-" : "", face ? face : "",
                            photo->name + stem);
        }
    }
    return work->view_count <= MAX_VIEWS || fail("there are more than %d views", MAX_VIEWS);
}

/* The scene's id is a hash of all that goes into its views, wherever the files lie. */
static void identify_scene(Work *work)
{
    uint64_t hash =
        XXH3_64bits_withSeed(&work->options->depth_unit, sizeof(double), work->options->max_size);
    for (int i = 0; i < work->model->photo_count; i++) {
        const Photo *photo = &work->model->photos[i];
        hash = XXH3_64bits_withSeed(photo->name, strlen(photo->name), hash ^ work->entries[i].hash);
        hash = XXH3_64bits_withSeed(photo->lens.term, sizeof photo->lens.term,
                                    hash + photo->lens.model);
        hash = XXH3_64bits_withSeed(&photo->rotation, sizeof photo->rotation, hash);
        hash = XXH3_64bits_withSeed(&photo->translation, sizeof photo->translation, hash);
    }
    snprintf(work->id, sizeof work->id, "%016" PRIx64, hash);
}

/* The model's points name the photographs that see them, which are to be views. */
static bool read_points(const Work *work, int index, SparsePoints *points)
{
    if (work->model->points && !shelves_get(work->model->points, index, points))
        return false;
    for (int i = 0; i < points->count; i++)
        for (int k = 0; k < points->items[i].count; k++) {
            int *observer = &points->items[i].observers[k];
            const Photo *other = &work->model->photos[*observer];
            Vec3 ray =
                vec_add(mat_apply(other->rotation, points->items[i].position), other->translation);
            *observer = work->entries[*observer].first_view + canvas_facing(&other->lens, ray);
        }
    return true;
}

static void store(Record *record, Layer layer, Raster raster)
{
    record_set_raster(record, layer_keys[layer], &raster,
                      layer == LAYER_MASK ? TIFF_COMPRESSED : TIFF_PLAIN);
    raster_free(&raster);
}

/* Averages the photograph down first, for sampling alone would alias. */
static void shrink_picture(Picture *picture, const Canvas *canvas)
{
    if (canvas->scale == 1)
        return;
    Raster *image = &picture->image;
    Raster small =
        image_resize(image, whole_of(image), (int)MAX(round(image->width * canvas->scale), 1),
                     (int)MAX(round(image->height * canvas->scale), 1));
    raster_free(image);
    *image = small;
}

static void store_rasters(const Picture *picture, const Canvas *canvas, Record *record)
{
    Warp warp = canvas_from_photograph(canvas);
    const Raster all = {1, 1, 1, SAMPLE_U8, .u8 = (uint8_t[]){255}};
    size_t blanks = 0;
    if (lens_is_pinhole(&canvas->lens))
        record_set_raster(record, layer_keys[LAYER_IMAGE], &picture->image, TIFF_PLAIN);
    else
        store(record, LAYER_IMAGE, warp_bilinear(&warp, &picture->image, &blanks));
    if (picture->mask.data || blanks)
        store(record, LAYER_MASK, warp_nearest(&warp, picture->mask.data ? &picture->mask : &all));
    if (picture->depth.data)
        store(record, LAYER_DEPTH, warp_depth(&warp, &picture->depth));
}

static void store_suggestions(const Work *work, const Photo *photo, Record *record)
{
    int sources[MAX_SOURCES], count = MIN(photo->source_count, MAX_SOURCES);
    for (int i = 0; i < count; i++)
        sources[i] = work->entries[photo->sources[i]].first_view;
    if (count && work->view_count == work->model->photo_count)
        record_set_ints(record, "suggested_sources", count, sources);
    if (photo->farthest > 0)
        record_set_reals(record, "suggested_range", 2, (double[]){photo->nearest, photo->farthest});
}

static Record make_view(const Work *work, int index, int face, const Picture *picture,
                        const SparsePoints *points, const Canvas *canvas)
{
    const Photo *photo = &work->model->photos[index];
    int view = work->entries[index].first_view + face;
    Pinhole camera = canvas->camera;
    camera.pose = (Pose){mat_multiply(camera.pose.rotation, photo->rotation),
                         pose_apply(&camera.pose, photo->translation)};
    Record record = view_record_new(work->id, view, work->names[view], &camera);
    view_record_advance(&record, STAGE_UNDISTORT, work->options->preset);
    record_set_int(&record, "model_position", photo->position);
    canvas_store(canvas, &record);
    store_suggestions(work, photo, &record);
    sparse_points_store(points, &camera, &record);
    store_rasters(picture, canvas, &record);
    return record;
}

static bool convert_photo(void *context, int index, int worker)
{
    Work *work = context;
    const Photo *photo = &work->model->photos[index];
    Canvas canvases[MAX_CANVASES];
    Picture picture = {0};
    SparsePoints points = {0};
    int count;
    if (photo->depth_path && photo->lens.model == LENS_EQUIRECTANGULAR)
        return fail("%s: a panorama has no z-depth to import", photo->depth_path);
    bool ok = plan(work, photo, canvases, &count) && read_points(work, index, &points) &&
              picture_read(photo, work->options->depth_unit, &picture);
    if (ok)
        shrink_picture(&picture, &canvases[0]);
    for (int i = 0; ok && i < count; i++)
        work->records[worker][i] = make_view(work, index, i, &picture, &points, &canvases[i]);
    free(points.items);
    picture_free(&picture);
    return ok;
}

static bool write_views(void *context, int index, int worker)
{
    Work *work = context;
    (void)index;
    for (int i = 0; i < MAX_CANVASES && work->records[worker][i].count; i++) {
        if (!record_write(&work->records[worker][i], work->output))
            return false;
        record_free(&work->records[worker][i]);
    }
    progress_advance(&work->progress);
    return true;
}

static bool write_stream(Work *work)
{
    size_t pixels = 0;
    for (int i = 0; i < work->model->photo_count; i++) {
        const Lens *lens = &work->model->photos[i].lens;
        pixels = MAX(pixels, (size_t)lens->width * lens->height);
    }
    Jobs jobs = {work->model->photo_count,
                 workers_for(BYTES_PER_PIXEL * pixels),
                 0,
                 work,
                 convert_photo,
                 write_views};
    identify_scene(work);
    Record header = scene_record_new(work->id, work->view_count, (const char *const *)work->names);
    work->records = allocate(jobs.workers, sizeof *work->records);
    work->progress = progress_start("images", jobs.count);
    bool ok = record_write(&header, work->output) && jobs_run(&jobs);
    for (int i = 0; i < jobs.workers * MAX_CANVASES; i++)
        record_free(&work->records[i / MAX_CANVASES][i % MAX_CANVASES]);
    free(work->records);
    record_free(&header);
    return ok;
}

bool undistort(const Model *model, const UndistortOptions *options, Output *output)
{
    Work work = {.model = model, .options = options, .output = output};
    work.entries = allocate(model->photo_count, sizeof *work.entries);
    bool ok = check_files(&work) && name_views(&work) && write_stream(&work);
    for (int i = 0; i < work.view_count; i++)
        free(work.names[i]);
    free(work.names);
    free(work.entries);
    return ok;
}
