#include "base/memory.h"
#include "mvs/worklist.h"
#include "stream/describe.h"
#include "stream/reader.h"
#include "vseg/clip_order.h"

static bool names, null, json, check;

static const Option options[] = {
    {"names", NULL, "list only the names of the views", .flag = &names},
    {"null", NULL, "the same, each ended by a NUL byte", '0', .flag = &null},
    {"json", NULL, "give all the records' values as a JSON array", .flag = &json},
    {"check", NULL, "also test every raster's checksum", .flag = &check},
    {0},
};

static const Tool tool = {"stereopipe-info", "[STREAM...]",
                          "Says what a stream holds, and whether it is whole.",
                          TAKES_OUTPUT | TAKES_PARTIAL, options};

static bool show(const Record *record, bool first, FILE *file)
{
    if (names || null)
        return true;
    if (json) {
        fputs(first ? "[\n" : ",\n", file);
        return describe_as_json(record, file);
    }
    if (first)
        describe_heading(file);
    return describe_as_row(record, file);
}

static bool show_records(const CommonOptions *common, Scene *scene, FILE *file)
{
    const TextList *streams = &common->arguments;
    Reader *reader = reader_new(streams->items, streams->count, RASTERS_IN_MEMORY);
    ClipOrder clips = {0};
    Record record;
    bool ok = true;
    for (long count = 0; ok && (ok = reader_next(reader, &record)) && record.count; count++) {
        ok = ((!check || check_rasters(&record)) && show(&record, count == 0, file)) ||
             fail_in("%s: record %ld", record.origin, count + 1);
        record_remove_binary(&record);
        if (ok && is_clip_record(&record))
            ok = clip_order_add(&clips, &record) || fail_in("%s", record.origin);
        if (ok && (record_is(&record, "mvs-scene") || record_is(&record, "mvs-view")))
            ok = scene_add(scene, &record);
        record_free(&record);
    }
    reader_free(reader);
    return ok && (common->partial || clip_order_finish(&clips)) &&
           (!json || fputs("\n]\n", file) >= 0 || fail_errno("cannot write"));
}

static bool finish_scene(const Scene *scene, const CommonOptions *common, FILE *file)
{
    Worklist list;
    bool ok = worklist_make(&list, scene, common, (Needs){STAGE_UNDISTORT, false});
    for (int i = 0; ok && scene->names && (names || null) && i < list.count; i++)
        fprintf(file, "%s%c", scene->names[list.views[i]], null ? '\0' : '\n');
    free(list.views);
    return ok;
}

int main(int argc, char **argv)
{
    const CommonOptions *common = tool_start(&tool, argc, argv);
    if (json && (names || null))
        tool_usage_error("give either --json or --names");
    Scene scene = {0};
    Output output;
    bool ok = output_open_text(&output, common->output) &&
              show_records(common, &scene, output.file) &&
              finish_scene(&scene, common, output.file);
    scene_free(&scene);
    return tool_finish(output_close(&output, ok));
}
