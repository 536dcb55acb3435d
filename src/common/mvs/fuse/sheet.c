#include "mvs/fuse/sheet.h"

bool sheet_read(Sheet *sheet, const View *view)
{
    *sheet = (Sheet){view, .claimed = raster_zeroed((view->camera.width + 7) / 8,
                                                    view->camera.height, 1, SAMPLE_U8)};
    return view_read(view, LAYER_DEPTH, &sheet->depth) &&
           view_read(view, LAYER_NORMAL, &sheet->normal) &&
           view_read(view, LAYER_IMAGE, &sheet->image);
}

void sheet_free(Sheet *sheet)
{
    raster_free(&sheet->depth);
    raster_free(&sheet->normal);
    raster_free(&sheet->image);
    raster_free(&sheet->claimed);
}
