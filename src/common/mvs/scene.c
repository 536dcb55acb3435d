#include "mvs/scene.h"

#include "base/memory.h"
#include "stream/reader.h"

#include <string.h>

static void move_record(Record *to, Record *from)
{
    *to = *from;
    *from = (Record){0};
}

static bool check_scene_id(const Scene *scene, const Record *record)
{
    char *id;
    bool ok =
        record_get_text(record, "scene", &id) &&
        (strcmp(id, scene->id) == 0 || fail("streams of two scenes are mixed: %s here, %s in %s",
                                            id, scene->id, scene->header.origin));
    free(id);
    return ok;
}

static bool add_header(Scene *scene, Record *record)
{
    if (scene->views)
        return check_scene_id(scene, record) &&
               (records_equal(record, &scene->header) ||
                fail("the scene's record differs from that in %s", scene->header.origin));
    if (!record_get_text(record, "scene", &scene->id) ||
        !record_get_texts(record, "names", &scene->names, &scene->count))
        return false;
    if (scene->count < 1 || scene->count > MAX_VIEWS) {
        scene->count = 0;
        return fail("a scene must have from 1 to %d views", MAX_VIEWS);
    }
    scene->views = allocate(scene->count, sizeof *scene->views);
    for (int i = 0; i < scene->count; i++)
        scene->views[i].name = scene->names[i];
    move_record(&scene->header, record);
    return true;
}

static bool add_view(Scene *scene, Record *record)
{
    int index;
    if (!scene->views)
        return fail("a view comes before its scene's record");
    if (!check_scene_id(scene, record) ||
        !record_get_int(record, "index", 0, scene->count - 1, &index))
        return false;
    View *view = &scene->views[index];
    if (view_present(view))
        return records_equal(record, &view->record) ||
               fail("view %s has two different records; the other is in %s", view->name,
                    view->record.origin);
    if (!view_parse(view, record, index, scene->count))
        return fail_in("view %s", view->name);
    move_record(&view->record, record);
    return true;
}

/* Each shard repeats such records, so only the first of equal ones is kept. */
static bool add_other(Scene *scene, Record *record)
{
    for (int i = 0; i < scene->other_count; i++)
        if (records_equal(record, &scene->others[i]))
            return true;
    scene->others = grow(scene->others, scene->other_count, sizeof *record);
    move_record(&scene->others[scene->other_count++], record);
    return true;
}

bool scene_add(Scene *scene, Record *record)
{
    bool ok = record_is(record, "mvs-scene")  ? add_header(scene, record)
              : record_is(record, "mvs-view") ? add_view(scene, record)
                                              : add_other(scene, record);
    return ok || fail_in("%s", record->origin);
}

bool scene_load(Scene *scene, const TextList *paths)
{
    Reader *reader = reader_new(paths->items, paths->count, RASTERS_ON_DISK);
    Record record;
    bool ok;
    *scene = (Scene){0};
    while ((ok = reader_next(reader, &record)) && record.count && (ok = scene_add(scene, &record)))
        record_free(&record);
    record_free(&record);
    reader_free(reader);
    return ok && (scene->views || fail("%s: not a stream of photographs: mvs-undistort begins one",
                                       paths->count ? paths->items[0] : "standard input"));
}

void scene_free(Scene *scene)
{
    for (int i = 0; i < scene->count; i++)
        record_free(&scene->views[i].record);
    for (int i = 0; i < scene->other_count; i++)
        record_free(&scene->others[i]);
    record_free(&scene->header);
    texts_free(scene->names);
    free(scene->others);
    free(scene->views);
    free(scene->id);
    *scene = (Scene){0};
}

bool scene_write_header(const Scene *scene, Output *output)
{
    bool ok = record_write(&scene->header, output);
    for (int i = 0; ok && i < scene->other_count; i++)
        ok = record_write(&scene->others[i], output);
    return ok;
}

size_t scene_largest_view(const Scene *scene)
{
    size_t pixels = 0;
    for (const View *view = scene->views; view < scene->views + scene->count; view++)
        pixels = MAX(pixels, (size_t)view->camera.width * view->camera.height);
    return pixels;
}

static int compare_keys(const void *a, const void *b)
{
    return (*(const int64_t *)a > *(const int64_t *)b) -
           (*(const int64_t *)a < *(const int64_t *)b);
}

int *scene_model_ranks(const Scene *scene)
{
    int *ranks = allocate(scene->count, sizeof *ranks), count = 0;
    int64_t *keys = allocate(scene->count, sizeof *keys);
    for (int i = 0; i < scene->count; i++) {
        int position = i; /* stays if the record has none */
        record_get_int(&scene->views[i].record, "model_position", 0, MAX_VIEWS, &position);
        ranks[i] = -1;
        if (view_present(&scene->views[i]))
            keys[count++] = (int64_t)position * MAX_VIEWS + i;
    }
    qsort(keys, count, sizeof *keys, compare_keys);
    for (int rank = 0; rank < count; rank++)
        ranks[keys[rank] % MAX_VIEWS] = rank;
    free(keys);
    return ranks;
}

Record scene_record_new(const char *id, int count, const char *const *names)
{
    Record record = record_new("mvs-scene");
    record_set_text(&record, "scene", id);
    record_set_texts(&record, "names", count, names);
    return record;
}
