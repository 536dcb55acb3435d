#include "vseg/atoms.h"

#include "base/linear.h"
#include "base/memory.h"

const char *const cue_names[] = {"colour", "depth", "motion", NULL};

/* Adds each run of pixels over which both rows keep their atoms. */
static void link_rows(const uint16_t *upper, const uint16_t *lower, int width, Links *borders)
{
    for (int x = 0, start = 0; x < width; x++) {
        if (x + 1 < width && upper[x + 1] == upper[x] && lower[x + 1] == lower[x])
            continue;
        if (upper[x] != lower[x])
            links_add(borders, upper[x], lower[x], (float)(x + 1 - start), 0);
        start = x + 1;
    }
}

static void measure_row(Atoms *atoms, const uint16_t *row, int y)
{
    for (int x = 0, start = 0; x < atoms->map.width; x++) {
        bool last = x + 1 == atoms->map.width;
        if (!last && row[x + 1] == row[x])
            continue;
        Shape *shape = &atoms->shapes[row[x]];
        float length = (float)(x + 1 - start);
        shape->area += length;
        shape->x += length * 0.5F * (float)(start + x);
        shape->y += length * (float)y;
        if (!last)
            links_add(&atoms->borders, row[x], row[x + 1], 1, 0);
        start = x + 1;
    }
}

void atoms_measure(Atoms *atoms)
{
    int width = atoms->map.width;
    atoms->shapes = allocate(atoms->count, sizeof *atoms->shapes);
    for (int y = 0; y < atoms->map.height; y++) {
        const uint16_t *row = atoms->map.u16 + (size_t)y * width;
        measure_row(atoms, row, y);
        if (y > 0)
            link_rows(row - width, row, width, &atoms->borders);
    }
    for (Shape *shape = atoms->shapes; shape < atoms->shapes + atoms->count; shape++) {
        shape->x /= MAX(shape->area, 1);
        shape->y /= MAX(shape->area, 1);
    }
}

static void drop_slight_overlaps(Atoms *atoms, const Links *overlaps, const Atoms *previous)
{
    for (const Link *link = overlaps->items; link < links_end(overlaps); link++) {
        float smaller = MIN(atoms->shapes[link->a].area, previous->shapes[link->b].area);
        if (link->weight >= 0.2F * smaller) {
            int index = links_index(&atoms->past, link->a, link->b);
            atoms->past.items[index].weight = link->weight;
        }
    }
}

/* One pixel in four stands for the others. */
void atoms_link(Atoms *atoms, const Atoms *previous)
{
    int width = atoms->map.width, height = atoms->map.height;
    Links overlaps = {0};
    for (int y = 0; y < height; y += 2) {
        for (int x = y / 2 % 2 * (width > 1); x < width; x += 2) {
            int atom = atoms->map.u16[y * width + x];
            const float *back = atoms->cues[atom].back;
            float to_x = (float)x + back[0] + 0.5F, to_y = (float)y + back[1] + 0.5F;
            if (to_x < 0 || to_y < 0 || to_x >= (float)width || to_y >= (float)height)
                continue;
            int earlier = previous->map.u16[(int)to_y * width + (int)to_x];
            int index = links_index(&overlaps, atom, earlier);
            overlaps.items[index].weight += 4;
        }
    }
    drop_slight_overlaps(atoms, &overlaps, previous);
    links_free(&overlaps);
}

Raster labels_paint(const Raster *map, const int *labels)
{
    Raster painted = raster_new(map->width, map->height, 1, SAMPLE_U16);
    for (size_t i = 0; i < raster_pixels(&painted); i++)
        painted.u16[i] = (uint16_t)labels[map->u16[i]];
    return painted;
}

void atoms_free(Atoms *atoms)
{
    raster_free(&atoms->map);
    free(atoms->cues);
    free(atoms->shapes);
    links_free(&atoms->borders);
    links_free(&atoms->past);
    *atoms = (Atoms){0};
}

void cues_add(Cues *sum, const Cues *cues, float area)
{
    float motion = area * cues->motion_trust, depth = area * cues->depth_trust;
    for (int c = 0; c < 3; c++)
        sum->colour[c] += area * cues->colour[c];
    sum->motion[0] += motion * cues->motion[0];
    sum->motion[1] += motion * cues->motion[1];
    sum->depth += depth * cues->depth;
    sum->motion_trust += motion;
    sum->depth_trust += depth;
}

void cues_finish(Cues *sum, float area)
{
    const float least = 1e-6F;
    for (int c = 0; c < 3; c++)
        sum->colour[c] /= area + least;
    sum->motion[0] /= sum->motion_trust + least;
    sum->motion[1] /= sum->motion_trust + least;
    sum->depth /= sum->depth_trust + least;
    sum->motion_trust /= area + least;
    sum->depth_trust /= area + least;
}
