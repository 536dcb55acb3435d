#include "vseg/clip.h"

#include "base/memory.h"

#include <limits.h>
#include <string.h>

#define LARGEST_CUE 1e5F

static Record record_of(const Clip *clip, const char *type)
{
    Record record = record_new(type);
    record_set_int(&record, "clip", clip->id);
    return record;
}

Record clip_record(const Clip *clip)
{
    Record record = record_of(clip, "vseg-clip");
    Box box = clip->content;
    record_set_text(&record, "source", clip->source);
    record_set_ints(&record, "size", 2, (int[]){clip->width, clip->height});
    record_set_ints(&record, "content", 4, (int[]){box.x, box.y, box.width, box.height});
    record_set_ints(&record, "working_size", 2, (int[]){clip->work_width, clip->work_height});
    record_set_ints(&record, "rate", 2, clip->rate);
    record_set_real(&record, "pixel_aspect", clip->aspect);
    record_set_flag(&record, "stereo", clip->stereo);
    record_set_text(&record, "preset", preset_names[clip->preset]);
    record_set_texts(&record, "members", clip->member_count, (const char *const *)clip->members);
    return record;
}

Record picture_record(const Clip *clip, int index, const Raster *rgbx)
{
    Record record = record_of(clip, "vseg-picture");
    Raster rgb = picture_repack(rgbx);
    record_set_int(&record, "index", index);
    record_set_raster(&record, "image", &rgb, TIFF_PLAIN);
    raster_free(&rgb);
    return record;
}

Record frame_record(const Clip *clip, const Frame *frame)
{
    Record record = record_of(clip, "vseg-frame");
    Raster cues = {CUE_VALUES, frame->atoms.count, 1, SAMPLE_F32, .data = frame->atoms.cues};
    record_set_int(&record, "index", frame->index);
    record_set_flag(&record, "cut", frame->cut);
    record_set_raster(&record, "atoms", &frame->atoms.map, TIFF_PLAIN);
    record_set_raster(&record, "cues", &cues, TIFF_PLAIN);
    record_set_raster(&record, "members", &frame->members, TIFF_PLAIN);
    return record;
}

Record end_record(const Clip *clip, int frames)
{
    Record record = record_of(clip, "vseg-end");
    record_set_int(&record, "frames", frames);
    return record;
}

bool record_send(Record record, Output *output)
{
    bool ok = record_write(&record, output);
    record_free(&record);
    return ok;
}

static bool get_ints(const Record *record, const char *key, int low, int high, int count,
                     int *values)
{
    int found;
    return record_get_ints(record, key, low, high, count, values, &found) &&
           (found == count || fail("'%s' must hold %d integers", key, count));
}

static bool check_clip(const Clip *clip)
{
    Box box = clip->content;
    if ((int64_t)clip->width * clip->height > MAX_VIEW_PIXELS)
        return fail("the view has over %d pixels", MAX_VIEW_PIXELS);
    if (box.x + box.width > clip->width || box.y + box.height > clip->height ||
        clip->work_width > box.width || clip->work_height > box.height)
        return fail("'working_size', 'content' and 'size' do not fit in each other");
    if (clip->member_count < 1 || clip->member_count > MAX_MEMBERS)
        return fail("a pool has from 1 to %d members", MAX_MEMBERS);
    return clip->aspect > 0 || fail("'pixel_aspect' is not positive");
}

static bool get_preset(const Record *record, Preset *preset)
{
    char *name;
    if (!record_get_text(record, "preset", &name))
        return false;
    *preset = find_word(preset_names, name);
    free(name);
    return *preset >= 0 || fail("'preset' is not a known one");
}

bool clip_from_record(const Record *record, Clip *clip)
{
    int size[2], box[4], work[2];
    if (!(record_get_int(record, "clip", 0, INT_MAX, &clip->id) &&
          record_get_text(record, "source", &clip->source) &&
          get_ints(record, "size", 1, RASTER_MAX_SIDE, 2, size) &&
          get_ints(record, "content", 0, RASTER_MAX_SIDE, 4, box) &&
          get_ints(record, "working_size", 1, MAX_WORKING_SIDE, 2, work) &&
          get_ints(record, "rate", 1, INT_MAX, 2, clip->rate) &&
          record_get_real(record, "pixel_aspect", &clip->aspect) &&
          record_get_flag(record, "stereo", &clip->stereo) && get_preset(record, &clip->preset) &&
          record_get_texts(record, "members", &clip->members, &clip->member_count)))
        return false;
    clip->width = size[0];
    clip->height = size[1];
    clip->content = (Box){box[0], box[1], box[2], box[3]};
    clip->work_width = work[0];
    clip->work_height = work[1];
    return check_clip(clip);
}

/* The shape is checked before any sample is read. */
static bool get_raster(const Record *record, const char *key, Raster wanted, Raster *raster)
{
    Raster shape;
    if (!record_get_shape(record, key, &shape))
        return false;
    if (shape.width != wanted.width || shape.height != wanted.height ||
        shape.channels != wanted.channels || shape.type != wanted.type)
        return fail("'%s' is not %dx%dx%d of %s", key, wanted.width, wanted.height, wanted.channels,
                    sample_name(wanted.type));
    return record_get_raster(record, key, raster);
}

static Raster shape_of(int width, int height, int channels, SampleType type)
{
    return (Raster){.width = width, .height = height, .channels = channels, .type = type};
}

static bool get_cues(const Record *record, Atoms *atoms)
{
    Raster cues;
    if (!record_get_shape(record, "cues", &cues))
        return false;
    if ((atoms->count = cues.height) > MAX_ATOMS)
        return fail("it has over %d atoms", MAX_ATOMS);
    if (!get_raster(record, "cues", shape_of(CUE_VALUES, atoms->count, 1, SAMPLE_F32), &cues))
        return false;
    atoms->cues = cues.data;
    for (size_t i = 0; i < raster_pixels(&cues); i++)
        if (!(fabsf(cues.f32[i]) < LARGEST_CUE))
            return fail("'cues' holds %g", cues.f32[i]);
    for (const Cues *atom = atoms->cues; atom < atoms->cues + atoms->count; atom++)
        if (atom->motion_trust < 0 || atom->depth_trust < 0)
            return fail("'cues' holds a negative trust");
    return true;
}

static bool check_labels(const Frame *frame)
{
    const Raster *map = &frame->atoms.map;
    int largest = 0;
#pragma omp simd reduction(max : largest)
    for (size_t i = 0; i < raster_pixels(map); i++)
        largest = map->u16[i] > largest ? map->u16[i] : largest;
    for (size_t i = 0; i < raster_pixels(&frame->members); i++)
        if (frame->members.u32[i] > INT_MAX)
            return fail("'members' holds a label over %d", INT_MAX);
    return largest < frame->atoms.count || fail("'atoms' names an atom that has no cues");
}

static bool fail_in_frame(const Frame *frame)
{
    return fail_in("%s: frame %d", frame->record.origin, frame->index);
}

bool frame_decode(Frame *frame, const Clip *clip)
{
    const Record *record = &frame->record;
    Atoms *atoms = &frame->atoms;
    Raster map = shape_of(clip->work_width, clip->work_height, 1, SAMPLE_U16);
    return (record_get_flag(record, "cut", &frame->cut) && get_cues(record, atoms) &&
            get_raster(record, "atoms", map, &atoms->map) &&
            get_raster(record, "members", shape_of(atoms->count, clip->member_count, 1, SAMPLE_U32),
                       &frame->members) &&
            check_labels(frame)) ||
           fail_in_frame(frame);
}

bool frame_picture(const Frame *frame, const Clip *clip, Raster *rgbx)
{
    Raster rgb;
    if (!get_raster(&frame->picture, "image", shape_of(clip->width, clip->height, 3, SAMPLE_U8),
                    &rgb))
        return fail_in_frame(frame);
    *rgbx = picture_repack(&rgb);
    raster_free(&rgb);
    return true;
}

bool frame_labels(const Frame *frame, const Clip *clip, Raster *labels)
{
    if (!record_find(&frame->record, "labels"))
        return fail("%s has no segmentation yet: pass it through vseg-ensemble",
                    frame->record.origin);
    return get_raster(&frame->record, "labels",
                      shape_of(clip->work_width, clip->work_height, 1, SAMPLE_U16), labels) ||
           fail_in_frame(frame);
}

void clip_free(Clip *clip)
{
    free(clip->source);
    texts_free(clip->members);
    *clip = (Clip){0};
}

void frame_release(Frame *frame)
{
    if (!frame)
        return;
    atoms_free(&frame->atoms);
    raster_free(&frame->members);
    free(frame->segments);
    free(frame->tracks.items);
    record_free(&frame->record);
    record_free(&frame->picture);
    free(frame);
}
