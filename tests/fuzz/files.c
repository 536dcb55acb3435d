/* Images, depth maps and PLY clouds. */
#include "fuzz.h"
#include "image/codec.h"
#include "mvs/eval/ply.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    const char *path = fuzz_file(bytes, size);
    Raster raster = {0};
    Points points;
    int width, height;
    if (image_measure(path, &width, &height) && (int64_t)width * height < MOST_SAMPLES)
        image_read(path, &raster);
    raster_free(&raster);
    ply_read_points(path, (Vec3){0, 0, 0}, &points);
    free(points.items);
    return 0;
}
