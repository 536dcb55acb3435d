/* A stream of video: its records, and the ensemble's work on whatever they hold. */
#include "fuzz.h"
#include "vseg/clip_reader.h"
#include "vseg/enlarge.h"
#include "vseg/ensemble/ensemble.h"

static void enlarge_labels(const Frame *frame, const Clip *clip)
{
    Raster view = {0}, labels = {0}, large = {0}, member = member_labels(frame, 0);
    if (frame_picture(frame, clip, &view) && frame_labels(frame, clip, &labels))
        large = labels_enlarge(&labels, clip, &view);
    raster_free(&view);
    raster_free(&labels);
    raster_free(&large);
    raster_free(&member);
}

/* Gives whether its clips are small enough to go on with. */
static bool read_clips(char *path)
{
    ClipReader reader = clip_reader_new(&path, 1, NULL, true);
    bool found, small = true, ok = true;
    while (ok && clip_reader_begin(&reader, &found) && found &&
           (small = reader.clip.width * reader.clip.height < MOST_SAMPLES)) {
        for (Frame *frame; (ok = clip_reader_next(&reader, &frame)) && frame; frame_release(frame))
            enlarge_labels(frame, &reader.clip);
    }
    clip_reader_free(&reader);
    return small;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    char *path = fuzz_file(bytes, size);
    Output output = {0};
    if (read_clips(path) && output_open(&output, "/dev/null"))
        ensemble_run(&(TextList){&path, 1}, &(EnsembleOptions){.partial = true}, &output);
    output_close(&output, false);
    return 0;
}
