#include "mvs/fuse/sheet.h"

#include "base/memory.h"

#include <string.h>

bool sheet_read(Sheet *sheet, const View *view)
{
    *sheet = (Sheet){view, .claimed = raster_zeroed((view->camera.width + 7) / 8,
                                                    view->camera.height, 1, SAMPLE_U8)};
    if (!view_read(view, LAYER_DEPTH, &sheet->depth) ||
        !view_read(view, LAYER_NORMAL, &sheet->normal))
        return false;
    sheet->normal.data = reallocate(sheet->normal.data, raster_bytes(&sheet->normal) + 1, 1);
    return view_read(view, LAYER_IMAGE, &sheet->image);
}

void sheet_apply_claims(Sheet *sheet)
{
    for (int y = 0; y < sheet->claimed.height; y++) {
        const uint8_t *row = sheet->claimed.u8 + (size_t)y * sheet->claimed.width;
        float *depths = sheet->depth.f32 + (size_t)y * sheet->depth.width;
        for (int byte = 0; byte < sheet->claimed.width; byte++)
            if (row[byte] == UINT8_MAX)
                memset(depths + 8 * byte, 0, 8 * sizeof *depths);
            else
                for (unsigned bits = row[byte]; bits; bits &= bits - 1)
                    depths[8 * byte + __builtin_ctz(bits)] = 0;
    }
}

void sheet_free(Sheet *sheet)
{
    raster_free(&sheet->depth);
    raster_free(&sheet->normal);
    raster_free(&sheet->image);
    raster_free(&sheet->claimed);
}
