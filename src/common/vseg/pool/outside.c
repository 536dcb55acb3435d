#include "vseg/pool/outside.h"

#include "base/memory.h"

bool outside_read(const LabelFolder *folder, const Clip *clip, int frame, Raster *labels)
{
    const char *path = label_folder_find(folder, frame);
    Raster full = {0};
    if (path && !labels_read(path, clip->width, clip->height, &full))
        return false;
    int white = labels_are_mask(&full);
    Box box = clip->content;
    *labels = raster_zeroed(clip->work_width, clip->work_height, 1, SAMPLE_U16);
    for (long y = 0; path && y < labels->height; y++) {
        long row = box.y + (2 * y + 1) * box.height / (2L * labels->height);
        for (long x = 0; x < labels->width; x++) {
            long column = box.x + (2 * x + 1) * box.width / (2L * labels->width);
            int label = full.u16[row * full.width + column];
            labels->u16[y * labels->width + x] = (uint16_t)(label == VOID_LABEL ? white : label);
        }
    }
    raster_free(&full);
    return true;
}

/* An atom keeps its number where it has the label of its first pixel. */
void outside_split_atoms(const Raster *labels, Atoms *atoms)
{
    int *first = allocate(atoms->count, sizeof *first);
    Links parts = {0};
    for (size_t i = 0; i < raster_pixels(labels); i++) {
        uint16_t *atom = &atoms->map.u16[i];
        if (!first[*atom])
            first[*atom] = labels->u16[i] + 1;
        if (first[*atom] != labels->u16[i] + 1 && atoms->count + parts.count < MAX_ATOMS)
            *atom = (uint16_t)(atoms->count + links_index(&parts, *atom, labels->u16[i]));
    }
    atoms->count += parts.count;
    links_free(&parts);
    free(first);
}

void outside_label_atoms(const Raster *labels, const Atoms *atoms, int *member)
{
    for (size_t i = 0; i < raster_pixels(labels); i++)
        member[atoms->map.u16[i]] = labels->u16[i];
}
