#include "mvs/engine/layers.h"

#include "mvs/engine/transfer.h"

/* A view's own image and depth were verified with its frame, if that has them. */
static Reading reading_after(bool in_frame)
{
    return in_frame ? LATER_READING : FIRST_READING;
}

static bool lend_if_present(const View *view, Layer layer, Loan *loan)
{
    return !view_has(view, layer) || view_lend(view, layer, FIRST_READING, loan);
}

/* Gives NULL for a loan of nothing. */
static void *upload_and_end(const Backend *backend, Loan *loan)
{
    void *memory = upload_raster(backend, &loan->raster);
    loan_end(loan);
    return memory;
}

/* Gives NULL for a layer that is absent, or after a failure. */
static void *upload_layer(const Backend *backend, const View *view, Layer layer, bool *ok)
{
    Loan loan = {0};
    *ok = *ok && lend_if_present(view, layer, &loan);
    return upload_and_end(backend, &loan);
}

static bool load_pyramid(const Backend *backend, const View *view, const Settings *settings,
                         Pyramid *pyramid)
{
    Loan image;
    if (!view_lend(view, LAYER_IMAGE, FIRST_READING, &image))
        return false;
    *pyramid = pyramid_build(backend, settings, &image.raster);
    loan_end(&image);
    return true;
}

static bool load_depth(const Backend *backend, const View *view, DepthCodes *codes)
{
    Loan depth;
    if (!view_lend(view, LAYER_DEPTH, FIRST_READING, &depth))
        return false;
    *codes = upload_depth_codes(backend, &depth.raster);
    loan_end(&depth);
    return true;
}

bool colours_load(const View *view, Task *task)
{
    Loan image, mask = {0};
    bool ok = view_lend(view, LAYER_IMAGE, reading_after(task->reference->pyramid.count), &image) &&
              lend_if_present(view, LAYER_MASK, &mask);
    if (ok)
        colours_build(task->backend, task->settings, &image.raster, &mask.raster, task->colours);
    loan_end(&image);
    loan_end(&mask);
    return ok;
}

bool frame_load(const Backend *backend, const View *view, const Settings *settings, bool with_depth,
                Frame *frame)
{
    *frame = (Frame){.camera = view->camera};
    bool ok = !settings || load_pyramid(backend, view, settings, &frame->pyramid);
    ok = ok && (!with_depth || load_depth(backend, view, &frame->depth));
    return (backend->finish() || fail_in_view(view)) && ok;
}

void frame_free(const Backend *backend, Frame *frame)
{
    pyramid_free(backend, &frame->pyramid);
    backend->release(frame->depth.codes);
}

bool maps_load(const View *view, const Task *task, Maps *maps)
{
    const Backend *backend = task->backend;
    Loan depth;
    bool ok = view_lend(view, LAYER_DEPTH, reading_after(task->reference->depth.codes), &depth);
    maps->depth = upload_and_end(backend, &depth);
    maps->normal = upload_layer(backend, view, LAYER_NORMAL, &ok);
    maps->visibility = upload_layer(backend, view, LAYER_VISIBILITY, &ok);
    maps->confidence = upload_layer(backend, view, LAYER_CONFIDENCE, &ok);
    return ok;
}

static void store_layer(const Backend *backend, const View *view, Layer layer, void *memory,
                        Record *record)
{
    if (!memory) {
        record_remove(record, layer_keys[layer]);
        return;
    }
    Raster raster = layer_shape(view, layer);
    raster.data = memory;
    record_fetch_raster(record, layer_keys[layer], &raster, backend->download);
}

void maps_store(const Backend *backend, const View *view, const Maps *maps, Record *record)
{
    store_layer(backend, view, LAYER_DEPTH, maps->depth, record);
    store_layer(backend, view, LAYER_NORMAL, maps->normal, record);
    store_layer(backend, view, LAYER_SUPPORT, maps->support, record);
    if (maps->support)
        return; /* the filter changes no more */
    store_layer(backend, view, LAYER_VISIBILITY, maps->visibility, record);
    store_layer(backend, view, LAYER_CONFIDENCE, maps->confidence, record);
}

void maps_store_empty(const View *view, Record *record)
{
    for (Layer layer = LAYER_DEPTH; layer < LAYERS; layer++) {
        Raster shape = layer_shape(view, layer);
        Raster raster = raster_zeroed(shape.width, shape.height, shape.channels, shape.type);
        record_set_raster(record, layer_keys[layer], &raster, TIFF_COMPRESSED);
        raster_free(&raster);
    }
}
