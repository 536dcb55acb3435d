#include "vseg/eval/truth.h"

#include "base/memory.h"
#include "base/progress.h"

#include <libgen.h>

static char *clip_name(const char *path)
{
    char *full = realpath(path, NULL), *name = basename(full);
    if (find_word((const char *const[]){"gt", "truth", NULL}, name) >= 0)
        name = basename(dirname(full));
    name = format_text("%s", name);
    free(full);
    return name;
}

bool clip_truth_open(ClipTruth *truth, const char *path)
{
    TextList pictures = {0}, folders = {0};
    *truth = (ClipTruth){.path = path};
    bool ok = folder_list(path, LIST_PICTURES, &pictures) &&
              (pictures.count || folder_list(path, LIST_FOLDERS, &folders)) &&
              (folders.count <= MAX_ANNOTATORS ||
               fail("%s has over %d annotators' folders", path, MAX_ANNOTATORS));
    for (int i = 0; ok && (i == 0 || i < folders.count); i++)
        ok = label_folder_open(&truth->annotators[truth->count++],
                               folders.count ? folders.items[i] : path);
    truth->name = ok ? clip_name(path) : NULL;
    text_list_free(&pictures);
    text_list_free(&folders);
    return ok;
}

void clip_truth_close(ClipTruth *truth)
{
    for (int a = 0; a < truth->count; a++)
        label_folder_close(&truth->annotators[a]);
    free(truth->name);
    *truth = (ClipTruth){0};
}

int clip_truth_next_frame(const ClipTruth *truth, int frame)
{
    int next = -1;
    for (const LabelFolder *folder = truth->annotators; folder < truth->annotators + truth->count;
         folder++)
        for (int i = folder->paths.count - 1; i >= 0 && folder->frames[i] >= frame; i--)
            next = next < 0 || folder->frames[i] < next ? folder->frames[i] : next;
    return next;
}

bool clip_truth_read(const ClipTruth *truth, int frame, int width, int height,
                     Annotation annotations[MAX_ANNOTATORS])
{
    for (int a = 0; a < truth->count; a++) {
        const char *path = label_folder_find(&truth->annotators[a], frame);
        Raster labels;
        if (!path)
            continue;
        if (!labels_read(path, width, height, &labels))
            return false;
        if (frame == truth->annotators[a].frames[0] && labels_are_mask(&labels))
            report("%s is black and white, and white is void: give objects labels from 1", path);
        annotations[a] = annotation_new(labels);
    }
    return true;
}

void annotations_free(Annotation annotations[MAX_ANNOTATORS])
{
    for (int a = 0; a < MAX_ANNOTATORS; a++)
        annotation_free(&annotations[a]);
}

bool clip_truth_fits(const ClipTruth *truth, int frames)
{
    int beyond = clip_truth_next_frame(truth, frames);
    return beyond < 0 || fail("%s labels frame %d, but the clip has frames 0 to %d", truth->path,
                              beyond, frames - 1);
}
