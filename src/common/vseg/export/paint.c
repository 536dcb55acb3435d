#include "vseg/export/paint.h"

#include "base/linear.h"
#include "base/memory.h"

/* The depth and the speed, in pixels, that get half of the colour's range. */
#define HALF_DEPTH 6.0F
#define HALF_SPEED 2.0F
#define TURN (2 * (float)M_PI)

typedef union {
    uint8_t rgb[4];
    uint32_t packed;
} Colour;

static Colour colour_of(float red, float green, float blue)
{
    return (Colour){{(uint8_t)(255 * CLAMP(red, 0, 1)), (uint8_t)(255 * CLAMP(green, 0, 1)),
                     (uint8_t)(255 * CLAMP(blue, 0, 1))}};
}

static Colour hue(float angle, float saturation)
{
    float rgb[3];
    for (int c = 0; c < 3; c++)
        rgb[c] = 1 - saturation * CLAMP(0.5F - cosf(angle - TURN * (float)c / 3), 0, 1);
    return colour_of(rgb[0], rgb[1], rgb[2]);
}

/* Steps of the golden angle keep the hues of any few labels apart. */
static Colour label_colour(int label)
{
    return hue(2.399963F * (float)label + 1.5F, label ? 1 : 0);
}

/* Three eighths of the tint, in all the bytes at once. */
static uint32_t blend(uint32_t pixel, uint32_t tint)
{
    return (pixel >> 1 & 0x7f7f7f7f) + (pixel >> 3 & 0x1f1f1f1f) + (tint >> 2 & 0x3f3f3f3f) +
           (tint >> 3 & 0x1f1f1f1f);
}

void paint_overlay(const Raster *rgbx, const Raster *labels)
{
    int width = labels->width, line = 1 + labels->height / 720, tinted = 0;
    Colour tint = label_colour(tinted);
    for (int y = 0; y < labels->height; y++) {
        const uint16_t *row = labels->u16 + (size_t)y * width;
        const uint16_t *below = labels->u16 + (size_t)MIN(y + line, labels->height - 1) * width;
        uint32_t *pixels = rgbx->u32 + (size_t)y * width;
        for (int x = 0; x < width; x++) {
            if (row[x] != tinted)
                tint = label_colour(tinted = row[x]);
            bool edge = row[x] != below[x] || row[x] != row[MIN(x + line, width - 1)];
            pixels[x] = edge ? UINT32_MAX : blend(pixels[x], tint.packed);
        }
    }
}

static float from_lab_curve(float f)
{
    return f > 6.0F / 29 ? f * f * f : (f - 16.0F / 116) / 7.787F;
}

static float gamma_of(float linear)
{
    return powf(MAX(linear, 0), 1 / 2.2F);
}

static Colour lab_colour(const float lab[3])
{
    float fy = (lab[0] + 16) / 116, y = from_lab_curve(fy);
    float x = from_lab_curve(fy + lab[1] / 500), z = from_lab_curve(fy - lab[2] / 200);
    return colour_of(gamma_of(3.0799F * x - 1.5372F * y - 0.5428F * z),
                     gamma_of(-0.9212F * x + 1.8760F * y + 0.0452F * z),
                     gamma_of(0.0529F * x - 0.2040F * y + 1.1512F * z));
}

static Colour cue_colour(const Cues *cues, Cue cue)
{
    if (cue == CUE_COLOUR)
        return lab_colour(cues->colour);
    if (cue == CUE_DEPTH) {
        float grey = 0.5F + 0.5F * cues->depth / (fabsf(cues->depth) + HALF_DEPTH);
        return colour_of(grey, grey, grey);
    }
    float speed = length_of(cues->motion[0], cues->motion[1]);
    return hue(atan2f(cues->motion[1], cues->motion[0]), speed / (speed + HALF_SPEED));
}

Raster paint_cue(const Atoms *atoms, Cue cue)
{
    Raster picture = raster_new(atoms->map.width, atoms->map.height, 3, SAMPLE_U8);
    Colour *colours = allocate(atoms->count, sizeof *colours);
    for (int i = 0; i < atoms->count; i++)
        colours[i] = cue_colour(&atoms->cues[i], cue);
    for (size_t i = 0; i < raster_bytes(&picture); i++)
        picture.u8[i] = colours[atoms->map.u16[i / 3]].rgb[i % 3];
    free(colours);
    return picture;
}
