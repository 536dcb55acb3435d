/* A clip's truth: a folder of label maps, or of one such folder for each annotator. */
#pragma once

#include "vseg/eval/score.h"
#include "vseg/folder.h"

typedef struct {
    char *name; /* of the clip: the folder's, or its parent's if it is called gt or truth */
    const char *path;
    LabelFolder annotators[MAX_ANNOTATORS];
    int count;
} ClipTruth;

bool clip_truth_open(ClipTruth *truth, const char *path);
void clip_truth_close(ClipTruth *truth);

/* The first labelled frame from that one on, or -1. */
int clip_truth_next_frame(const ClipTruth *truth, int frame);
/* Every annotator's labels for the frame, which must have that size. */
bool clip_truth_read(const ClipTruth *truth, int frame, int width, int height,
                     Annotation annotations[MAX_ANNOTATORS]);
void annotations_free(Annotation annotations[MAX_ANNOTATORS]);
/* Fails if a frame past the clip's end is labelled. */
bool clip_truth_fits(const ClipTruth *truth, int frames);
