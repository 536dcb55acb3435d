#include "vseg/export/export.h"

#include "base/jobs.h"
#include "base/linear.h"
#include "base/memory.h"
#include "base/progress.h"
#include "image/codec.h"
#include "vseg/clip_reader.h"
#include "vseg/enlarge.h"
#include "vseg/export/paint.h"
#include "vseg/video/encoder.h"

#include <omp.h>

enum { MAX_BATCH = 16 };

const char *const video_format_names[] = {"labels", "overlay", "cues", NULL};

typedef struct {
    const VideoExport *options;
    ClipReader reader;
    int member; /* -1 for the ensemble */
    Encoder *encoder;
    Frame *frames[MAX_BATCH];
    Raster views[MAX_BATCH];
    Progress progress;
} Exporter;

static bool write_file(const Exporter *exporter, const char *folder, const char *ending,
                       const Frame *frame, const Raster *raster)
{
    char *path = format_text("%s/%s%s%05d.%s", exporter->options->path, folder, *folder ? "/" : "",
                             frame->index, ending);
    bool ok =
        raster->type == SAMPLE_F32 ? image_write_tiff(path, raster) : image_write_png(path, raster);
    free(path);
    return ok;
}

static Raster cue_values(const Atoms *atoms)
{
    Raster values = raster_new(atoms->map.width, atoms->map.height, CUE_VALUES, SAMPLE_F32);
    for (size_t i = 0; i < raster_pixels(&values); i++)
        ((Cues *)values.data)[i] = atoms->cues[atoms->map.u16[i]];
    return values;
}

static bool write_cues(const Exporter *exporter, const Frame *frame)
{
    Raster values = cue_values(&frame->atoms);
    bool ok = write_file(exporter, "values", "tif", frame, &values);
    raster_free(&values);
    for (Cue cue = 0; ok && cue < CUE_COUNT; cue++) {
        if (cue == CUE_DEPTH && !exporter->reader.clip.stereo)
            continue;
        Raster picture = paint_cue(&frame->atoms, cue);
        ok = write_file(exporter, cue_names[cue], "png", frame, &picture);
        raster_free(&picture);
    }
    return ok;
}

static bool render_frame(void *context, int job, int worker)
{
    (void)worker;
    Exporter *exporter = context;
    const Clip *clip = &exporter->reader.clip;
    const Frame *frame = exporter->frames[job];
    if (exporter->options->format == EXPORT_CUES)
        return write_cues(exporter, frame);
    Raster small, *view = &exporter->views[job];
    if (!frame_picture(frame, clip, view))
        return false;
    if (exporter->member >= 0)
        small = member_labels(frame, exporter->member);
    else if (!frame_labels(frame, clip, &small))
        return false;
    Raster labels = labels_enlarge(&small, clip, view);
    bool ok = exporter->encoder || write_file(exporter, "", "png", frame, &labels);
    if (exporter->encoder)
        paint_overlay(view, &labels);
    raster_free(&small);
    raster_free(&labels);
    return ok;
}

static bool deliver_frame(void *context, int job, int worker)
{
    (void)worker;
    Exporter *exporter = context;
    progress_advance(&exporter->progress);
    return !exporter->encoder || encoder_write(exporter->encoder, &exporter->views[job]);
}

static bool export_frames(Exporter *exporter)
{
    int batch = MIN(omp_get_max_threads(), MAX_BATCH);
    bool ok = true;
    for (int count = batch; ok && count == batch;) {
        count = 0;
        while (count < batch &&
               (ok = clip_reader_next(&exporter->reader, &exporter->frames[count])) &&
               exporter->frames[count])
            count++;
        ok = ok && jobs_run(&(Jobs){count, batch, 1, exporter, render_frame, deliver_frame});
        for (int i = 0; i < count; i++) {
            frame_release(exporter->frames[i]);
            raster_free(&exporter->views[i]);
        }
    }
    return ok && clip_reader_finish(&exporter->reader);
}

static bool find_member(Exporter *exporter)
{
    const char *name = exporter->options->member;
    exporter->member =
        name ? find_word((const char *const *)exporter->reader.clip.members, name) : -1;
    return !name || exporter->member >= 0 ||
           fail("the pool in %s has no member called %s", exporter->reader.origin, name);
}

bool export_video(const TextList *streams, const VideoExport *options)
{
    Exporter exporter = {options,
                         clip_reader_new(streams->items, streams->count, NULL, options->partial),
                         .progress = progress_start("frames", 0)};
    Output output = {0};
    bool found, overlay = options->format == EXPORT_OVERLAY;
    bool ok = (!overlay || output_open(&output, options->path)) &&
              clip_reader_begin(&exporter.reader, &found) && find_member(&exporter);
    if (ok && overlay)
        ok = (exporter.encoder = encoder_open(options->path, &exporter.reader.clip, &output));
    ok = output_close(&output, encoder_close(exporter.encoder, ok && export_frames(&exporter)));
    if (ok)
        progress_finish(&exporter.progress);
    clip_reader_free(&exporter.reader);
    return ok;
}
