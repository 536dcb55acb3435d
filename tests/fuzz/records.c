/* A stream of views: its records, cameras, points and rasters. */
#include "fuzz.h"
#include "mvs/export/names.h"
#include "mvs/sparse/points.h"
#include "mvs/undistort/canvas.h"
#include "stream/describe.h"

#include <string.h>

static bool is_small(const Record *record, const char *key)
{
    Raster shape;
    return !record_get_shape(record, key, &shape) || raster_bytes(&shape) < MOST_SAMPLES;
}

static bool read_view(const View *view, FILE *sink)
{
    Canvas canvas;
    bool small = true;
    for (const Field *field = NULL; (field = record_next(&view->record, field));)
        small = small && is_small(&view->record, field->key);
    describe_as_json(&view->record, sink);
    describe_as_row(&view->record, sink);
    canvas_load(&canvas, view);
    for (Layer layer = 0; small && layer < LAYERS; layer++) {
        Raster raster;
        Loan loan;
        view_read(view, layer, &raster);
        if (view_lend(view, layer, FIRST_READING, &loan) &&
            (!raster.data || memcmp(raster.data, loan.raster.data, raster_bytes(&raster)) != 0))
            abort();
        raster_free(&raster);
        loan_end(&loan);
    }
    return small;
}

static void read_scene(const Scene *scene)
{
    FILE *sink = allocated(fopen("/dev/null", "w"));
    SparsePoints points = {0};
    int *lengths;
    for (int i = 0; i < scene->count; i++)
        if (view_present(&scene->views[i]) && read_view(&scene->views[i], sink))
            sparse_points_load(&scene->views[i], scene->count, &points);
    plan_file_names(scene, &lengths);
    free(lengths);
    free(scene_model_ranks(scene));
    free(points.items);
    fclose(sink);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    Scene scene;
    if (scene_load(&scene, &(TextList){(char *[]){fuzz_file(bytes, size)}, 1}))
        read_scene(&scene);
    scene_free(&scene);
    return 0;
}
