#include "base/output.h"
#include "test.h"

#include <ftw.h>
#include <limits.h>

static char folder[] = "/tmp/stereopipe-test-XXXXXX";

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    return remove(path);
}

static void remove_folder(void)
{
    nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

const char *scratch_path(const char *name)
{
    static char paths[16][PATH_MAX];
    static int calls;
    if (calls == 0) {
        assert_non_null(mkdtemp(folder));
        atexit(remove_folder);
    }
    char *path = paths[calls++ % COUNT_OF(paths)];
    snprintf(path, PATH_MAX, "%s/%s", folder, name);
    return path;
}

const char *scratch_write(const char *name, const void *bytes, size_t size)
{
    Output output;
    const char *path = scratch_path(name);
    assert_ok(make_parent_folders(path) && output_open(&output, path) &&
              output_close(&output, output_write(&output, bytes, size)));
    return path;
}
