/* cameras.bin, images.bin and points3D.bin: a count, then little-endian records without padding. */
#include "base/input.h"
#include "base/memory.h"
#include "mvs/model/colmap.h"
#include "mvs/model/readers.h"

#include <inttypes.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "binary files are read in place");

enum { OBSERVATION_BYTES = 24, COLOUR_AND_ERROR_BYTES = 11 };

static bool skip(MappedFile *rest, uint64_t count, size_t size)
{
    if (count > rest->size / size)
        return fail("the file is cut short, or a count in it is wrong");
    *rest = (MappedFile){rest->bytes + count * size, rest->size - count * size};
    return true;
}

static bool take(MappedFile *rest, void *to, size_t size)
{
    const uint8_t *from = rest->bytes;
    return skip(rest, size, 1) && memcpy(to, from, size);
}

#define TAKE(rest, variable) take(rest, &(variable), sizeof(variable))

static bool read_camera(Colmap *colmap, MappedFile *rest)
{
    uint32_t id, model;
    uint64_t size[2];
    double parameters[LENS_MAX_PARAMETERS];
    if (!TAKE(rest, id) || !TAKE(rest, model) || !TAKE(rest, size))
        return false;
    if (model >= LENS_MODELS)
        return fail("%" PRIu32 " is not a known camera model", model);
    return take(rest, parameters, lens_parameter_count((int)model) * sizeof *parameters) &&
           colmap_add_camera(colmap, id, (int)model, (double[]){(double)size[0], (double)size[1]},
                             parameters);
}

static bool read_image(Colmap *colmap, MappedFile *rest)
{
    uint32_t id, camera;
    uint64_t observations;
    double pose[7];
    if (!TAKE(rest, id) || !TAKE(rest, pose) || !TAKE(rest, camera))
        return false;
    const char *name = (const char *)rest->bytes;
    size_t length = strnlen(name, rest->size);
    return skip(rest, length + 1, 1) && TAKE(rest, observations) &&
           skip(rest, observations, OBSERVATION_BYTES) &&
           colmap_add_image(colmap, id, pose, camera, name, length);
}

static bool read_point(Colmap *colmap, MappedFile *rest)
{
    int64_t id;
    uint64_t track;
    double position[3];
    if (!TAKE(rest, id) || !TAKE(rest, position) || !skip(rest, 1, COLOUR_AND_ERROR_BYTES) ||
        !TAKE(rest, track) || !colmap_add_point(colmap, id, position))
        return false;
    for (uint32_t image_and_index[2]; track > 0; track--) {
        if (!TAKE(rest, image_and_index))
            return false;
        colmap_add_observer(colmap, image_and_index[0]);
    }
    return true;
}

typedef struct {
    const char *name;
    bool (*read_record)(Colmap *colmap, MappedFile *rest);
    bool (*finish)(Colmap *colmap); /* NULL for the one file that may be absent */
} Table;

static bool read_records(Colmap *colmap, const Table *table, MappedFile rest)
{
    uint64_t count;
    if (!TAKE(&rest, count))
        return false;
    if (count > rest.size)
        return fail("%" PRIu64 " records cannot fit in the file", count);
    for (uint64_t i = 1; i <= count; i++)
        if (!table->read_record(colmap, &rest))
            return fail_in("record %" PRIu64, i);
    if (rest.size)
        return fail("%zu bytes follow the last record", rest.size);
    return !table->finish || table->finish(colmap);
}

static bool read_table(Colmap *colmap, const char *folder, const Table *table)
{
    MappedFile file = {0};
    char *path = format_text("%s/%s", folder, table->name);
    bool ok = (!table->finish && !is_file(path)) ||
              (file_map(path, &file) && (read_records(colmap, table, file) || fail_in("%s", path)));
    file_unmap(&file);
    free(path);
    return ok;
}

bool read_colmap_binary(const char *folder, Model *model)
{
    static const Table tables[] = {{"cameras.bin", read_camera, colmap_finish_cameras},
                                   {"images.bin", read_image, colmap_finish_images},
                                   {"points3D.bin", read_point, NULL}};
    Colmap colmap = {.model = model};
    bool ok = true;
    for (int i = 0; ok && i < COUNT_OF(tables); i++)
        ok = read_table(&colmap, folder, &tables[i]);
    return colmap_finish(&colmap, ok);
}
