/* cameras.bin, images.bin and points3D.bin: a count, then little-endian records without padding. */
#include "base/input.h"
#include "base/memory.h"
#include "mvs/model/colmap.h"
#include "mvs/model/readers.h"

#include <inttypes.h>
#include <sys/stat.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "binary files are read in place");

enum { OBSERVATION_BYTES = 24 };

/* What is left of a file. It is read, not mapped, so that its size does not count as memory. */
typedef struct {
    FILE *file;
    uint64_t size;
} Rest;

static bool fail_short(void)
{
    return fail("the file is cut short, or a count in it is wrong");
}

static bool take(Rest *rest, void *to, size_t size)
{
    if (size > rest->size || fread_unlocked(to, 1, size, rest->file) != size)
        return fail_short();
    rest->size -= size;
    return true;
}

static bool skip(Rest *rest, uint64_t count, size_t size)
{
    if (count > rest->size / size || fseeko(rest->file, (off_t)(count * size), SEEK_CUR) != 0)
        return fail_short();
    rest->size -= count * size;
    return true;
}

#define TAKE(rest, variable) take(rest, &(variable), sizeof(variable))

static bool read_camera(Colmap *colmap, Rest *rest)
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

static bool read_image(Colmap *colmap, Rest *rest)
{
    uint32_t id, camera;
    uint64_t observations;
    double pose[7];
    if (!TAKE(rest, id) || !TAKE(rest, pose) || !TAKE(rest, camera))
        return false;
    char name[MODEL_MAX_NAME + 2];
    size_t length = 0;
    for (; length <= MODEL_MAX_NAME && TAKE(rest, name[length]) && name[length]; length++)
        ;
    if (length > MODEL_MAX_NAME)
        return fail("an image's name has over %d bytes", MODEL_MAX_NAME);
    return TAKE(rest, observations) && skip(rest, observations, OBSERVATION_BYTES) &&
           colmap_add_image(colmap, id, pose, camera, name, length);
}

static bool read_point(Colmap *colmap, Rest *rest)
{
    int64_t id;
    uint64_t track;
    double position[3];
    uint8_t colour_and_error[3 + sizeof(double)];
    if (!TAKE(rest, id) || !TAKE(rest, position) || !TAKE(rest, colour_and_error) ||
        !TAKE(rest, track))
        return false;
    for (uint32_t image_and_index[2]; track > 0; track--) {
        if (!TAKE(rest, image_and_index))
            return false;
        colmap_add_observer(colmap, image_and_index[0]);
    }
    return colmap_add_point(colmap, id, position);
}

typedef struct {
    const char *name;
    bool (*read_record)(Colmap *colmap, Rest *rest);
    bool (*finish)(Colmap *colmap); /* NULL for the one file that may be absent */
} Table;

static bool read_records(Colmap *colmap, const Table *table, Rest rest)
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
        return fail("%" PRIu64 " bytes follow the last record", rest.size);
    return !table->finish || table->finish(colmap);
}

static bool read_table(Colmap *colmap, const char *folder, const Table *table)
{
    char *path = format_text("%s/%s", folder, table->name);
    FILE *file = NULL;
    struct stat status;
    bool ok = (!table->finish && !is_file(path)) ||
              (input_is_no_output(path) &&
               (((file = fopen(path, "rbe")) && fstat(fileno(file), &status) == 0) ||
                fail_errno("cannot read %s", path)) &&
               (read_records(colmap, table, (Rest){file, status.st_size}) || fail_in("%s", path)));
    if (file)
        fclose(file);
    free(path);
    return ok;
}

bool read_colmap_binary(const char *folder, bool with_points, Model *model)
{
    static const Table tables[] = {{"cameras.bin", read_camera, colmap_finish_cameras},
                                   {"images.bin", read_image, colmap_finish_images},
                                   {"points3D.bin", read_point, NULL}};
    Colmap colmap = {.model = model};
    bool ok = true;
    for (int i = 0; ok && i < COUNT_OF(tables) - !with_points; i++)
        ok = read_table(&colmap, folder, &tables[i]);
    return colmap_finish(&colmap, ok);
}
