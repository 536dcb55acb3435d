#include "vseg/pool/matching.h"

#include "lanes/lanes.h"

KERNEL vfloat channel(vint packed, int c)
{
    return to_float(packed >> 8 * c & 255);
}

/* A pixel that leaves the image tells nothing, and counts as half wrong. */
static float mismatch(const Probe *probe, const Raster *rgbx, Shift shift)
{
    float last_x = (float)rgbx->width - 1, last_y = (float)rgbx->height - 1;
    vfloat sum = splat(0);
    for (int i = 0; i < PROBE_PIXELS; i += LANES) {
        vfloat free_x = load(probe->x + i) + shift.x, free_y = load(probe->y + i) + shift.y;
        vfloat x = clamp(free_x, 0, last_x), y = clamp(free_y, 0, last_y);
        vint left = to_int(x), top = to_int(y), at = 4 * (top * rgbx->width + left);
        vfloat fx = x - to_float(left), fy = y - to_float(top);
        vint right = choose_int(fx > 0, splat_int(4), splat_int(0));
        vint down = choose_int(fy > 0, splat_int(4 * rgbx->width), splat_int(0));
        vint a = gather_bytes(rgbx->u8, at), b = gather_bytes(rgbx->u8, at + right);
        vint c = gather_bytes(rgbx->u8, at + down), d = gather_bytes(rgbx->u8, at + down + right);
        vfloat difference = splat(0);
        UNROLL
        for (int k = 0; k < 3; k++) {
            vfloat upper = channel(a, k) + fx * (channel(b, k) - channel(a, k));
            vfloat lower = channel(c, k) + fx * (channel(d, k) - channel(c, k));
            difference +=
                absolute(upper + fy * (lower - upper) - channel(load_int(probe->rgbx + i), k));
        }
        sum += choose(absolute(x - free_x) + absolute(y - free_y) < 1.0F,
                      minimum(difference * (1.0F / 3), splat(MISMATCH_LIMIT)),
                      splat(MISMATCH_LIMIT / 2));
    }
    return lane_sum(sum) / PROBE_PIXELS;
}

const ProbeKernels ISA_NAME(probe_kernels) = {mismatch};
