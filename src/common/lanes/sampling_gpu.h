/* sampling.h on a GPU's texture unit, which maps the bytes -127..127 to -1..1. */
#pragma once

#define SAMPLE_UNIT 127.0F

KERNEL float texture_fetch(const Texture *texture, float x, float y)
{
    float value;
    tex2D(&value, texture->object, x, y);
    return value;
}

KERNEL void sample_window(const Texture *texture, const SampleGrid *grid, int side, vint active,
                          vfloat *samples)
{
    (void)active;
    UNROLL_ROWS
    for (int row = 0; row < side; row++) {
        int down = row - side / 2;
        float u = grid->u + 0.5F + (float)down * grid->u_down;
        float v = grid->v + 0.5F + (float)down * grid->v_down;
        UNROLL
        for (int column = 0; column < side; column++) {
            int across = column - side / 2;
            samples[row * side + column] = texture_fetch(
                texture, u + (float)across * grid->u_across, v + (float)across * grid->v_across);
        }
    }
}

KERNEL vint sample_pixels(const Texture *texture, int x, int y)
{
    return (int)rintf(SAMPLE_UNIT * texture_fetch(texture, (float)x + 0.5F, (float)y + 0.5F));
}
