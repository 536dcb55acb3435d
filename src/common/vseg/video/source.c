#include "vseg/video/source.h"

#include "base/linear.h"
#include "base/memory.h"
#include "base/progress.h"

#include <xxhash.h>

enum { MOST_AHEAD = 128, MOST_AHEAD_BYTES = 160 << 20, TELLING_WANTED = 3 };

struct Source {
    const Clip *clip;
    Decoder *decoders[2]; /* the second is NULL for one file */
    long count;           /* exposures decoded */
    Exposure ahead[MOST_AHEAD];
    int ahead_count, ahead_given;
    bool ended;
    Eyes eyes;
};

void exposure_free(Exposure *exposure)
{
    raster_free(&exposure->pictures[0]);
    raster_free(&exposure->pictures[1]);
}

static bool check_pair(const Source *source, const Raster *left, const Raster *right)
{
    const char *names[] = {decoder_facts(source->decoders[0])->name,
                           decoder_facts(source->decoders[1])->name};
    if (!left->data != !right->data)
        return fail("the eyes differ in length: %s ends after %ld frames, and %s goes on",
                    names[!right->data], source->count, names[!left->data]);
    return (left->width == right->width && left->height == right->height) ||
           fail("the eyes differ in size: %s is %dx%d and %s is %dx%d", names[0], left->width,
                left->height, names[1], right->width, right->height);
}

static bool decode(Source *source, Exposure *exposure)
{
    Raster *pictures = exposure->pictures;
    *exposure = (Exposure){0};
    if (source->ended)
        return true;
    bool ok = decoder_read(source->decoders[0], &pictures[0]) &&
              (!source->decoders[1] || (decoder_read(source->decoders[1], &pictures[1]) &&
                                        check_pair(source, &pictures[0], &pictures[1])));
    if (!ok)
        exposure_free(exposure);
    source->ended = !pictures->data;
    source->count++;
    return ok;
}

/* Passes over a fade from black, as far as memory allows. */
static bool read_ahead(Source *source, Raster telling[TELLING_WANTED], int *count)
{
    size_t bytes = 0;
    *count = 0;
    while (*count < TELLING_WANTED && source->ahead_count < MOST_AHEAD &&
           bytes < MOST_AHEAD_BYTES) {
        Exposure *next = &source->ahead[source->ahead_count];
        if (!decode(source, next))
            return false;
        if (source->ended)
            break;
        source->ahead_count++;
        bytes += raster_bytes(&next->pictures[0]) + raster_bytes(&next->pictures[1]);
        if (picture_is_telling(next->pictures))
            telling[(*count)++] = next->pictures[0];
    }
    return true;
}

static void describe_clip(const Source *source, Layout layout, int working_pixels, Clip *clip)
{
    const VideoFacts *facts = decoder_facts(source->decoders[0]);
    const Raster *first = source->ahead[source->ahead_count - 1].pictures;
    Box view = source->eyes.view[0], content = source->eyes.content[0];
    int wider = layout == LAYOUT_HALF_SBS ? 2 : 1, taller = layout == LAYOUT_HALF_TB ? 2 : 1;
    clip->id = (int)(XXH3_64bits(first->data, raster_bytes(first)) & INT32_MAX);
    clip->stereo = layout != LAYOUT_MONO || source->decoders[1];
    clip->width = view.width * wider;
    clip->height = view.height * taller;
    clip->content = (Box){(content.x - view.x) * wider, (content.y - view.y) * taller,
                          content.width * wider, content.height * taller};
    double pixels = (double)clip->content.width * clip->content.height;
    double scale = MIN(sqrt(working_pixels / pixels), 1);
    clip->work_width = CLAMP((int)lrint(clip->content.width * scale), 1, MAX_WORKING_SIDE);
    clip->work_height = CLAMP((int)lrint(clip->content.height * scale), 1, MAX_WORKING_SIDE);
    clip->rate[0] = facts->rate[0];
    clip->rate[1] = facts->rate[1];
    clip->aspect = wider * taller > 1 ? 1 : facts->aspect;
}

static void swap_boxes(Box boxes[2])
{
    Box first = boxes[0];
    boxes[0] = boxes[1];
    boxes[1] = first;
}

static bool survey(Source *source, Layout layout, int working_pixels, Clip *clip)
{
    Raster telling[TELLING_WANTED];
    int count;
    if (!read_ahead(source, telling, &count))
        return false;
    const VideoFacts *facts = decoder_facts(source->decoders[0]);
    const Raster *size = source->ahead->pictures;
    if (layout == LAYOUT_AUTO) {
        layout = choose_layout(facts->packing, size, telling, count);
        report("%s: layout %s, %s", facts->name, layout_names[layout],
               facts->packing ? "from its metadata"
               : count        ? "from comparing the halves"
                              : "for its start is too dark or plain to tell; see --layout");
    }
    source->eyes = find_eyes(layout, size, telling, count);
    if (!source->eyes.view->width || !source->eyes.view->height)
        return fail("%s is too small to hold two eyes", facts->name);
    if (facts->right_first) {
        swap_boxes(source->eyes.view);
        swap_boxes(source->eyes.content);
    }
    describe_clip(source, layout, working_pixels, clip);
    return true;
}

Source *source_open(const TextList *paths, Layout layout, int working_pixels, Clip *clip)
{
    Source *source = allocate(1, sizeof *source);
    source->clip = clip;
    bool ok = true;
    for (int i = 0; ok && i < paths->count; i++)
        ok = (source->decoders[i] = decoder_open(paths->items[i])) != NULL;
    if (ok && survey(source, paths->count == 2 ? LAYOUT_MONO : layout, working_pixels, clip))
        return source;
    source_close(source);
    return NULL;
}

bool source_read(Source *source, Exposure *exposure)
{
    if (source->ahead_given == source->ahead_count)
        return decode(source, exposure);
    *exposure = source->ahead[source->ahead_given++];
    return true;
}

void source_close(Source *source)
{
    if (!source)
        return;
    for (int i = source->ahead_given; i < source->ahead_count; i++)
        exposure_free(&source->ahead[i]);
    decoder_close(source->decoders[0]);
    decoder_close(source->decoders[1]);
    free(source);
}

Raster source_view(const Source *source, const Exposure *exposure)
{
    return image_resize(exposure->pictures, source->eyes.view[0], source->clip->width,
                        source->clip->height);
}

Raster source_eye(const Source *source, const Exposure *exposure, int eye)
{
    return image_resize(&exposure->pictures[source->decoders[1] ? eye : 0],
                        source->eyes.content[eye], source->clip->work_width,
                        source->clip->work_height);
}
