#include "voxels.h"

#include "base/memory.h"

enum { PIXELS = VOXEL_SIDE * VOXEL_SIDE };

static Cues random_cues(Random *random)
{
    Cues cues = {.motion_trust = 1, .depth_trust = 1};
    cues.colour[0] = (float)random_between(random, 0, 100);
    cues.motion[0] = (float)random_between(random, -3, 3);
    cues.depth = (float)random_between(random, -6, 6);
    return cues;
}

static Frame *frame_new(int index, Random *random)
{
    Frame *frame = allocate(1, sizeof *frame);
    frame->atoms = (Atoms){raster_new(VOXEL_SIDE, VOXEL_SIDE, 1, SAMPLE_U16), PIXELS,
                           .cues = allocate(PIXELS, sizeof(Cues))};
    frame->members = raster_new(PIXELS, VOXEL_MEMBERS, 1, SAMPLE_U32);
    int column = 1 + random_below(random, 4), row = 1 + random_below(random, 4);
    int diagonal = 3 + random_below(random, 4);
    for (int i = 0; i < PIXELS; i++) {
        int x = i % VOXEL_SIDE, y = i / VOXEL_SIDE;
        frame->atoms.map.u16[i] = (uint16_t)i;
        frame->atoms.cues[i] = random_cues(random);
        frame_member(frame, 0)[i] = 1 + 2 * index + (x > column);
        frame_member(frame, 1)[i] = 1 + (y > row);
        frame_member(frame, 2)[i] = x + y < 2 ? 0 : 1 + (x + y > diagonal);
    }
    return frame;
}

Voxels voxels_new(int seed)
{
    Voxels voxels = {0};
    Random random = random_keyed(seed, 0);
    for (int t = 0; t < VOXEL_FRAMES; t++) {
        voxels.frames[t] = frame_new(t, &random);
        frame_connect(voxels.frames[t], t ? voxels.frames[t - 1] : NULL);
    }
    voxels.volume = volume_of_frames(voxels.frames, VOXEL_FRAMES);
    for (int p = 0; p < parameter_count(VOXEL_MEMBERS); p++)
        voxels.parameters.value[p] = random_between(&random, 0, 1.5);
    return voxels;
}

void voxels_free(Voxels *voxels)
{
    volume_free(&voxels->volume);
    for (int t = 0; t < VOXEL_FRAMES; t++)
        frame_release(voxels->frames[t]);
}
