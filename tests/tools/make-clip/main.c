/* Writes FOLDER/sbs.y4m, a stereo clip of a fish tank, and FOLDER/gt/ for every fifth frame. */
#include "tank.h"

#include "base/memory.h"
#include "base/output.h"
#include "base/random.h"
#include "base/tool.h"
#include "image/codec.h"

enum { LABEL_INTERVAL = 5 };

static int kind, fish = 3, frames = 21, width = 480, height = 270;

static const Option options[] = {
    {"kind", NULL, "which cue is missing: none, motion, depth or colour", .choice = &kind,
     .choices = (const char *const[]){"plain", "still", "flat", "camouflage", NULL}},
    {"fish", "N", "their number (default 3)", .integer = &fish, .maximum = MAX_FISH},
    {"frames", "N", "the length (default 21)", .integer = &frames, .minimum = 1, .maximum = 99999},
    {"width", "N", "of an eye (default 480)", .integer = &width, .minimum = 16, .maximum = 8192},
    {"height", "N", "(default 270)", .integer = &height, .minimum = 16, .maximum = 8192},
    {0},
};

static const Tool tool = {"make-clip", "FOLDER", "Generates a stereo clip with its truth.",
                          TAKES_SEED, options};

/* Into the eye's half of three planes, by BT.601. The right eye is tinted, and both are noisy. */
static void develop(const Raster *rgb, int eye, Random *random, uint8_t *planes)
{
    const float gains[2][3] = {{1, 1, 1}, {1.05F, 0.98F, 0.92F}};
    const float matrix[3][4] = {
        {65.5F, 128.6F, 25, 16}, {-37.8F, -74.2F, 112, 128}, {112, -93.8F, -18.2F, 128}};
    const float *pixel = rgb->f32;
    for (size_t y = 0; y < (size_t)height; y++) {
        for (int x = 0; x < width; x++, pixel += 3) {
            for (size_t p = 0; p < 3; p++) {
                float value = matrix[p][3] + (p ? 0.5F : (float)random_between(random, -2, 3));
                for (int c = 0; c < 3; c++)
                    value += matrix[p][c] * gains[eye][c] * pixel[c];
                planes[((p * height + y) * 2 + eye) * width + x] = (uint8_t)CLAMP(value, 0, 255);
            }
        }
    }
}

static bool write_frames(const Tank *tank, const char *folder, int seed, Output *output)
{
    Raster rgb = raster_new(width, height, 3, SAMPLE_F32);
    Raster labels = raster_new(width, height, 1, SAMPLE_U8);
    Raster planes = raster_new(2 * width, 3 * height, 1, SAMPLE_U8);
    Random random = random_keyed(seed, 1);
    bool ok = true;
    fprintf(output->file, "YUV4MPEG2 W%d H%d F25:1 Ip A1:1 C444\n", 2 * width, height);
    for (int frame = 0; ok && frame < frames; frame++) {
        for (int eye = 1; eye >= 0; eye--) {
            tank_render(tank, frame, eye, &rgb, &labels);
            develop(&rgb, eye, &random, planes.u8);
        }
        char *path = format_text("%s/gt/%05d.png", folder, frame);
        fputs("FRAME\n", output->file);
        ok = output_write(output, planes.data, raster_bytes(&planes)) &&
             (frame % LABEL_INTERVAL || image_write_png(path, &labels));
        free(path);
    }
    raster_free(&rgb);
    raster_free(&labels);
    raster_free(&planes);
    return ok;
}

int main(int argc, char **argv)
{
    const CommonOptions *common = tool_start(&tool, argc, argv);
    if (common->arguments.count != 1)
        tool_usage_error("name one folder");
    char *folder = common->arguments.items[0], *path = format_text("%s/sbs.y4m", folder);
    Tank tank = tank_new(kind, fish, common->seed, width, height);
    Output output = {0};
    bool ok = make_parent_folders(path) && output_open(&output, path) &&
              write_frames(&tank, folder, common->seed, &output);
    tank_free(&tank);
    free(path);
    return tool_finish(output_close(&output, ok));
}
