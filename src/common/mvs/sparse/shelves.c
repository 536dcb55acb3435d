/* Points gather in a tray, each linked to the one before it on its shelf. A full tray goes to the
 * file as one run of points for each shelf, which begins with the place of the shelf's last run. */
#include "mvs/sparse/shelves.h"

#include "base/memory.h"
#include "base/output.h"

#include <string.h>
#include <unistd.h>

enum { TRAY_BYTES = 1 << 18, SHORTEST_POINT = offsetof(SparsePoint, observers) };

typedef struct {
    int64_t offset, size; /* a size of 0 ends a chain */
} Run;

typedef struct {
    int previous; /* where the shelf's previous point begins in the tray; 0 for none */
    int shelf;
} Label;

struct Shelves {
    struct {
        Run last_run;
        int last_in_tray;
    } * chains;
    Output scratch;
    int64_t file_size;
    int used;
    uint8_t tray[TRAY_BYTES]; /* a Label, then a point without its unused observers, and so on */
};

Shelves *shelves_new(int count)
{
    Shelves *shelves = allocate(1, sizeof *shelves);
    shelves->chains = allocate(count, sizeof *shelves->chains);
    return shelves;
}

void shelves_free(Shelves *shelves)
{
    if (!shelves)
        return;
    output_close(&shelves->scratch, false);
    free(shelves->chains);
    free(shelves);
}

static int packed_size(const void *point)
{
    int count;
    memcpy(&count, (const char *)point + offsetof(SparsePoint, count), sizeof count);
    return SHORTEST_POINT + count * (int)sizeof(int);
}

static Label label_of(const Shelves *shelves, int place)
{
    Label label;
    memcpy(&label, shelves->tray + place - sizeof label, sizeof label);
    return label;
}

static void write_run(Shelves *shelves, int shelf)
{
    Run run = {shelves->file_size, sizeof run};
    fwrite_unlocked(&shelves->chains[shelf].last_run, sizeof run, 1, shelves->scratch.file);
    for (int *at = &shelves->chains[shelf].last_in_tray; *at;
         *at = label_of(shelves, *at).previous) {
        int size = packed_size(shelves->tray + *at);
        fwrite_unlocked(shelves->tray + *at, size, 1, shelves->scratch.file);
        run.size += size;
    }
    shelves->chains[shelf].last_run = run;
    shelves->file_size += run.size;
}

static bool empty_tray(Shelves *shelves)
{
    if (!shelves->scratch.file && !output_open_scratch(&shelves->scratch))
        return false;
    for (int at = sizeof(Label); at < shelves->used;
         at += packed_size(shelves->tray + at) + (int)sizeof(Label))
        if (!label_of(shelves, at).previous)
            write_run(shelves, label_of(shelves, at).shelf);
    shelves->used = 0;
    return output_flush(&shelves->scratch);
}

bool shelves_put(Shelves *shelves, int shelf, const SparsePoint *point)
{
    if (shelves->used + sizeof(Label) + sizeof *point > TRAY_BYTES && !empty_tray(shelves))
        return false;
    Label label = {shelves->chains[shelf].last_in_tray, shelf};
    int at = shelves->used + (int)sizeof label;
    memcpy(shelves->tray + shelves->used, &label, sizeof label);
    memcpy(shelves->tray + at, point, packed_size(point));
    shelves->chains[shelf].last_in_tray = at;
    shelves->used = at + packed_size(point);
    return true;
}

static void unpack(const uint8_t *packed, SparsePoints *points)
{
    SparsePoint point;
    memcpy(&point, packed, packed_size(packed));
    sparse_points_add(points, &point);
}

bool shelves_get(const Shelves *shelves, int shelf, SparsePoints *points)
{
    uint8_t *bytes = NULL;
    bool ok = true;
    for (int at = shelves->chains[shelf].last_in_tray; at; at = label_of(shelves, at).previous)
        unpack(shelves->tray + at, points);
    for (Run run = shelves->chains[shelf].last_run; ok && run.size;
         memcpy(&run, bytes, sizeof run)) {
        bytes = reallocate(bytes, run.size, 1);
        ok = pread(fileno(shelves->scratch.file), bytes, run.size, run.offset) == run.size ||
             fail_errno("cannot read a temporary file");
        for (int64_t at = sizeof run; ok && at < run.size; at += packed_size(bytes + at))
            unpack(bytes + at, points);
    }
    free(bytes);
    sparse_points_sort(points);
    return ok;
}
