/* Point tracking after Sundaram, Brox and Keutzer (2010). A track ends where the backward flow does
 * not undo the forward flow, which marks an occlusion, and at a motion boundary, where it could
 * slip from one object to the other. */
#include "vseg/pool/tracks.h"

#include "base/linear.h"
#include "base/memory.h"

static float sample(const Plane *plane, float x, float y)
{
    const float *upper = plane_row(plane, (int)y) + (int)x, *lower = upper + plane->stride;
    float fx = x - (float)(int)x, fy = y - (float)(int)y;
    return (1 - fy) * (upper[0] + fx * (upper[1] - upper[0])) +
           fy * (lower[0] + fx * (lower[1] - lower[0]));
}

static int atom_at(const Atoms *atoms, float x, float y)
{
    return atoms->map.u16[lrintf(y) * atoms->map.width + lrintf(x)];
}

static bool follow(TrackPoint *point, const Flow *forward, const Flow *backward, const Atoms *atoms)
{
    float u = sample(&forward->u, point->x, point->y), v = sample(&forward->v, point->x, point->y);
    float x = point->x + u, y = point->y + v;
    if (!(x >= 0 && y >= 0 && x <= (float)atoms->map.width - 1 &&
          y <= (float)atoms->map.height - 1))
        return false;
    *point = (TrackPoint){x, y, atom_at(atoms, x, y), point->previous};
    const float *atom_back = atoms->cues[point->atom].back;
    float tolerance = 0.6F + 0.05F * length_of(u, v);
    return length_of(u + sample(&backward->u, x, y), v + sample(&backward->v, x, y)) < tolerance &&
           length_of(u + atom_back[0], v + atom_back[1]) < tolerance;
}

TrackPoints tracks_advance(const TrackPoints *earlier, const Flow *forward, const Flow *backward,
                           const Atoms *atoms)
{
    int columns = (atoms->map.width + TRACK_SPACING - 1) / TRACK_SPACING;
    int cells = columns * ((atoms->map.height + TRACK_SPACING - 1) / TRACK_SPACING);
    const int most_in_cell = 2;
    TrackPoints points = {allocate((size_t)most_in_cell * cells, sizeof(TrackPoint)), 0};
    uint8_t *crowd = allocate(cells, sizeof *crowd);
    for (int i = 0; earlier && i < earlier->count; i++) {
        TrackPoint point = earlier->items[i];
        point.previous = i;
        if (!follow(&point, forward, backward, atoms))
            continue;
        uint8_t *in_cell =
            &crowd[(int)point.y / TRACK_SPACING * columns + (int)point.x / TRACK_SPACING];
        if (*in_cell < most_in_cell) {
            ++*in_cell;
            points.items[points.count++] = point;
        }
    }
    for (int cell = 0; cell < cells; cell++) {
        int x = MIN(cell % columns * TRACK_SPACING + TRACK_SPACING / 2, atoms->map.width - 1);
        int y = MIN(cell / columns * TRACK_SPACING + TRACK_SPACING / 2, atoms->map.height - 1);
        if (!crowd[cell])
            points.items[points.count++] =
                (TrackPoint){(float)x, (float)y, atom_at(atoms, (float)x, (float)y), -1};
    }
    free(crowd);
    return points;
}
