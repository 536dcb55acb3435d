#include "vseg/folder.h"

#include "base/input.h"
#include "base/memory.h"
#include "image/codec.h"

#include <ctype.h>
#include <dirent.h>
#include <string.h>

static const char *const picture_endings[] = {".png", ".jpg", ".jpeg", ".tif", ".tiff", ".bmp",
                                              ".ppm", ".pgm", ".webp", ".tga", ".dpx",  NULL};

/* Runs of digits compare as numbers, whatever their leading zeros; letters, in any case. */
static int compare_naturally(const struct dirent **first, const struct dirent **second)
{
    char *a = (char *)(*first)->d_name, *b = (char *)(*second)->d_name;
    while (*a && *b) {
        bool numbers = isdigit((unsigned char)*a) && isdigit((unsigned char)*b);
        uint64_t p = numbers ? strtoull(a, &a, 10) : (uint64_t)tolower((unsigned char)*a++);
        uint64_t q = numbers ? strtoull(b, &b, 10) : (uint64_t)tolower((unsigned char)*b++);
        if (p != q)
            return p < q ? -1 : 1;
    }
    return strcmp(*a || *b ? a : (*first)->d_name, *a || *b ? b : (*second)->d_name);
}

bool folder_list(const char *folder, Listed listed, TextList *paths)
{
    struct dirent **entries;
    int count = scandir(folder, &entries, NULL, compare_naturally);
    if (count < 0)
        return fail_errno("cannot read the folder %s", folder);
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        char *path = format_text("%s/%s", folder, name);
        if (name[0] != '.' &&
            (listed == LIST_FOLDERS ? is_folder(path)
                                    : find_word(picture_endings, name + stem_length(name)) >= 0))
            text_list_add(paths, path);
        else
            free(path);
        free(entries[i]);
    }
    free((void *)entries);
    return true;
}

static int frame_number(const char *path)
{
    const char *name = strrchr(path, '/') + 1, *end = name + stem_length(name);
    while (end > name && !isdigit((unsigned char)end[-1]))
        end--;
    const char *start = end;
    while (start > name && isdigit((unsigned char)start[-1]))
        start--;
    unsigned long long number = strtoull(start, NULL, 10);
    return start < end && number <= INT32_MAX ? (int)number : -1;
}

bool label_folder_open(LabelFolder *folder, const char *path)
{
    *folder = (LabelFolder){0};
    if (!folder_list(path, LIST_PICTURES, &folder->paths))
        return false;
    char **paths = folder->paths.items;
    folder->frames = allocate(folder->paths.count, sizeof *folder->frames);
    for (int i = 0; i < folder->paths.count; i++) {
        if ((folder->frames[i] = frame_number(paths[i])) < 0)
            return fail("%s has no frame number in its name, as 00012.png has", paths[i]);
        if (i > 0 && folder->frames[i] <= folder->frames[i - 1])
            return fail("%s and %s do not belong to one numbered series", paths[i - 1], paths[i]);
    }
    return folder->paths.count > 0 || fail("the folder %s holds no label maps", path);
}

static int compare_ints(const void *a, const void *b)
{
    return *(const int *)a - *(const int *)b;
}

const char *label_folder_find(const LabelFolder *folder, int frame)
{
    const int *found =
        bsearch(&frame, folder->frames, folder->paths.count, sizeof frame, compare_ints);
    return found ? folder->paths.items[found - folder->frames] : NULL;
}

void label_folder_close(LabelFolder *folder)
{
    text_list_free(&folder->paths);
    free(folder->frames);
    folder->frames = NULL;
}

static void widen(Raster *labels)
{
    Raster wide = raster_new(labels->width, labels->height, 1, SAMPLE_U16);
    for (size_t i = 0; i < raster_pixels(labels); i++)
        wide.u16[i] = labels->u8[i] == UINT8_MAX ? VOID_LABEL : labels->u8[i];
    raster_free(labels);
    *labels = wide;
}

bool labels_read(const char *path, int width, int height, Raster *labels)
{
    if (!image_read_labels(path, labels))
        return false;
    if (labels->channels == 1 && labels->type == SAMPLE_U8)
        widen(labels);
    if (labels->channels != 1 || labels->type != SAMPLE_U16)
        error_set("%s is not a label map: it must be grey, of 8 or 16 bits, or indexed", path);
    else if (width && (labels->width != width || labels->height != height))
        error_set("%s is %dx%d, but the left view is %dx%d", path, labels->width, labels->height,
                  width, height);
    else
        return true;
    raster_free(labels);
    return false;
}

bool labels_are_mask(const Raster *labels)
{
    bool white = false;
    for (size_t i = 0; i < raster_pixels(labels); i++) {
        if (labels->u16[i] && labels->u16[i] != VOID_LABEL)
            return false;
        white |= labels->u16[i] != 0;
    }
    return white;
}
