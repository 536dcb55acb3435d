#include "mvs/fuse/sheet.h"

#include <string.h>

bool sheet_read(Sheet *sheet, const View *view, Reading reading)
{
    *sheet = (Sheet){view, .claimed = raster_zeroed((view->camera.width + 7) / 8,
                                                    view->camera.height, 1, SAMPLE_U8)};
    return view_lend(view, LAYER_DEPTH, reading, &sheet->depth) &&
           view_lend(view, LAYER_NORMAL, reading, &sheet->normal) &&
           view_lend(view, LAYER_IMAGE, reading, &sheet->image);
}

void sheet_free(Sheet *sheet)
{
    loan_end(&sheet->depth);
    loan_end(&sheet->normal);
    loan_end(&sheet->image);
    raster_free(&sheet->claimed);
}

void sheet_unclaimed_depths(const Sheet *sheet, int left, int y, int count, float *depths)
{
    const Raster *all = &sheet->depth.raster;
    const uint8_t *claims = sheet->claimed.u8 + (size_t)y * sheet->claimed.width + left / 8;
    memcpy(depths, all->u8 + ((size_t)y * all->width + left) * sizeof *depths,
           count * sizeof *depths);
    for (int x = 0; x < count; x += 8)
        if (claims[x / 8] == UINT8_MAX)
            memset(depths + x, 0, 8 * sizeof *depths);
        else
            for (unsigned bits = claims[x / 8]; bits; bits &= bits - 1)
                depths[x + __builtin_ctz(bits)] = 0;
}
