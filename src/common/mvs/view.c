#include "mvs/view.h"

#include "base/memory.h"
#include "mvs/ablation.h"

#include <string.h>

const char *const stage_names[] = {"undistort",  "select", "patchmatch",
                                   "geomrefine", "filter", NULL};
const char *const layer_keys[LAYERS] = {"image",      "mask",       "depth",  "normal",
                                        "visibility", "confidence", "support"};

static bool parse_word(const Record *record, const char *key, const char *const *words, int *index)
{
    char *word;
    bool ok = record_get_text(record, key, &word) &&
              ((*index = find_word(words, word)) >= 0 || fail("'%s' is unknown: %s", key, word));
    free(word);
    return ok;
}

static bool is_rotation(Mat3 m)
{
    Vec3 x = m.row[0], y = m.row[1];
    return fabs(vec_dot(x, x) - 1) + fabs(vec_dot(y, y) - 1) + fabs(vec_dot(x, y)) +
               vec_length(vec_subtract(vec_cross(x, y), m.row[2])) <
           1e-4;
}

static bool parse_camera(Pinhole *camera, const Record *record)
{
    double k[4], r[9], t[3];
    int width, height;
    if (!record_get_int(record, "width", 1, MAX_SIDE, &width) ||
        !record_get_int(record, "height", 1, MAX_SIDE, &height) ||
        !raster_check_size(width, height, 1) || !record_get_reals(record, "intrinsics", 4, k) ||
        !record_get_reals(record, "rotation", 9, r) ||
        !record_get_reals(record, "translation", 3, t))
        return false;
    Mat3 rotation = {{{r[0], r[1], r[2]}, {r[3], r[4], r[5]}, {r[6], r[7], r[8]}}};
    *camera = (Pinhole){width, height, k[0], k[1], k[2], k[3], {rotation, {t[0], t[1], t[2]}}};
    return ((k[0] > 0 && k[1] > 0) || fail("the focal length is not positive")) &&
           (is_rotation(rotation) || fail("'rotation' is not a rotation"));
}

static bool parse_sources(View *view, const Record *record, int index, int count)
{
    double range[2];
    if (!record_get_ints(record, "sources", 0, count - 1, MAX_SOURCES, view->sources,
                         &view->source_count) ||
        !record_get_reals(record, "depth_range", 2, range) ||
        (record_find(record, "bounded") && !record_get_flag(record, "bounded", &view->bounded)))
        return false;
    for (int i = 0; i < view->source_count; i++)
        for (int j = 0; j <= i; j++)
            if (view->sources[i] == (j < i ? view->sources[j] : index))
                return fail("'sources' names a view twice, or the view itself");
    view->near = range[0];
    view->far = range[1];
    return !view->source_count || (view->near > 0 && view->far > view->near) ||
           fail("'depth_range' is not two positive depths in rising order");
}

static bool parse_without(View *view, const Record *record)
{
    char *text;
    bool ok = record_get_text(record, "without", &text) && ablations_parse(text, &view->without);
    free(text);
    return ok;
}

bool view_parse(View *view, const Record *record, int index, int count)
{
    int stage, preset = PRESET_DEFAULT;
    if (!parse_word(record, "stage", stage_names, &stage) || !parse_camera(&view->camera, record) ||
        (record_find(record, "preset") && !parse_word(record, "preset", preset_names, &preset)) ||
        (record_find(record, "without") && !parse_without(view, record)))
        return false;
    view->stage = (Stage)stage;
    view->preset = (Preset)preset;
    return stage < STAGE_SELECT || parse_sources(view, record, index, count);
}

Record view_record_new(const char *scene_id, int index, const char *name, const Pinhole *camera)
{
    const Vec3 *r = camera->pose.rotation.row, t = camera->pose.translation;
    Record record = record_new("mvs-view");
    record_set_text(&record, "scene", scene_id);
    record_set_int(&record, "index", index);
    record_set_text(&record, "name", name);
    record_set_text(&record, "stage", stage_names[STAGE_UNDISTORT]);
    record_set_int(&record, "width", camera->width);
    record_set_int(&record, "height", camera->height);
    record_set_reals(&record, "intrinsics", 4,
                     (double[]){camera->fx, camera->fy, camera->cx, camera->cy});
    record_set_reals(
        &record, "rotation", 9,
        (double[]){r[0].x, r[0].y, r[0].z, r[1].x, r[1].y, r[1].z, r[2].x, r[2].y, r[2].z});
    record_set_reals(&record, "translation", 3, (double[]){t.x, t.y, t.z});
    return record;
}

void view_record_advance(Record *record, Stage stage, Preset preset)
{
    record_set_text(record, "stage", stage_names[stage]);
    if (preset != PRESET_INHERIT)
        record_set_text(record, "preset", preset_names[preset]);
}

void view_record_set_without(Record *record, unsigned without)
{
    char *text = ablations_format(without);
    if (without)
        record_set_text(record, "without", text);
    free(text);
}

void view_record_set_sources(Record *record, const int *sources, int count, double near, double far,
                             bool bounded)
{
    record_set_ints(record, "sources", count, sources);
    record_set_reals(record, "depth_range", 2, (double[]){near, far});
    record_set_flag(record, "bounded", bounded);
}

bool view_has(const View *view, Layer layer)
{
    return record_find(&view->record, layer_keys[layer]);
}

Raster layer_shape(const View *view, Layer layer)
{
    Raster shape = {view->camera.width, view->camera.height, 1, .type = SAMPLE_U8};
    if (layer == LAYER_IMAGE || layer == LAYER_NORMAL)
        shape.channels = 3;
    if (layer == LAYER_VISIBILITY)
        shape.channels = visibility_channels(view);
    if (layer == LAYER_DEPTH || layer == LAYER_NORMAL)
        shape.type = layer == LAYER_DEPTH ? SAMPLE_F32 : SAMPLE_I8;
    return shape;
}

static bool check_layer(const View *view, Layer layer)
{
    const char *key = layer_keys[layer];
    Raster shape = layer_shape(view, layer), found;
    if (!record_get_shape(&view->record, key, &found))
        return false;
    SampleType type = layer == LAYER_IMAGE && found.type == SAMPLE_U16 ? SAMPLE_U16 : shape.type;
    int channels = layer == LAYER_IMAGE && found.channels == 1 ? 1 : shape.channels;
    if (found.width != view->camera.width || found.height != view->camera.height)
        return fail("'%s' is %dx%d, but the camera is %dx%d", key, found.width, found.height,
                    view->camera.width, view->camera.height);
    return (found.type == type && found.channels == channels) ||
           fail("'%s' has %d channels of %s, not %d of %s", key, found.channels,
                sample_name(found.type), channels, sample_name(type));
}

bool view_read(const View *view, Layer layer, Raster *raster)
{
    *raster = (Raster){0};
    return (check_layer(view, layer) &&
            record_get_raster(&view->record, layer_keys[layer], raster)) ||
           fail_in_view(view);
}

bool view_lend(const View *view, Layer layer, Reading reading, Loan *loan)
{
    *loan = (Loan){0};
    return (check_layer(view, layer) &&
            record_lend_raster(&view->record, layer_keys[layer], reading, loan)) ||
           fail_in_view(view);
}

bool fail_in_view(const View *view)
{
    return fail_in("%s: view %s", view->record.origin, view->name);
}
