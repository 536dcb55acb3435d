#include "vseg/window.h"

#include "base/memory.h"

#include <string.h>

void frame_connect(Frame *frame, const Frame *previous)
{
    atoms_measure(&frame->atoms);
    if (previous && !frame->cut)
        atoms_link(&frame->atoms, &previous->atoms);
}

Volume volume_of_frames(Frame *const *frames, int count)
{
    const Atoms **atoms = (const Atoms **)allocate(count, sizeof *atoms);
    for (int t = 0; t < count; t++)
        atoms[t] = &frames[t]->atoms;
    Volume volume = volume_new(atoms, count);
    free((void *)atoms);
    return volume;
}

static bool process(Window *window)
{
    Volume volume = volume_of_frames(window->frames, window->count);
    bool ok = window->process(window->context, window, &volume);
    volume_free(&volume);
    window->done = window->count;
    return ok;
}

static void drop_oldest(Window *window)
{
    if (!window->borrows)
        frame_release(window->frames[0]);
    window->count--;
    window->done -= window->done > 0;
    memmove((void *)window->frames, (void *)(window->frames + 1), window->count * sizeof(Frame *));
}

bool window_finish(Window *window, bool ok)
{
    ok = ok && (window->done == window->count || process(window));
    while (window->count > 0)
        drop_oldest(window);
    return ok;
}

bool window_add(Window *window, Frame *frame)
{
    bool ok = !frame->cut || window_finish(window, true);
    if (window->count == WINDOW_FRAMES)
        drop_oldest(window);
    window->frames[window->count++] = frame;
    return ok &&
           (window->count < WINDOW_FRAMES || window->done > WINDOW_OVERLAP || process(window));
}

static int heavier_first(const void *a, const void *b)
{
    const Link *p = a, *q = b;
    return p->weight != q->weight ? (p->weight < q->weight ? 1 : -1)
           : p->a != q->a         ? p->a - q->a
                                  : p->b - q->b;
}

/* Each segment's earlier label, or 0. */
static int *inherit(const Window *window, const Volume *volume, const int *labels, int count,
                    int *const *stored)
{
    Links overlaps = {0}, taken = {0};
    int *names = allocate(count, sizeof *names);
    float *sizes = allocate(count, sizeof *sizes);
    for (int t = window->done > WINDOW_OVERLAP ? window->done - WINDOW_OVERLAP : 0;
         t < window->done; t++) {
        for (int i = volume->first[t]; i < volume->first[t + 1]; i++) {
            int index = links_index(&overlaps, labels[i], stored[t][i - volume->first[t]]);
            overlaps.items[index].weight += volume->shapes[i].area;
            sizes[labels[i]] += volume->shapes[i].area;
        }
    }
    if (overlaps.count)
        qsort(overlaps.items, overlaps.count, sizeof(Link), heavier_first);
    for (int i = 0; i < overlaps.count; i++) {
        Link link = overlaps.items[i];
        int known = taken.count;
        if (!names[link.a] && 4 * link.weight > sizes[link.a] &&
            links_index(&taken, link.b, 0) == known)
            names[link.a] = link.b;
    }
    links_free(&overlaps);
    links_free(&taken);
    free(sizes);
    return names;
}

void window_carry(const Window *window, const Volume *volume, int *labels, int *const *stored,
                  int *last, int limit)
{
    int *names = inherit(window, volume, labels, labels_compact(labels, volume->count), stored);
    for (int i = volume->first[window->done]; i < volume->count; i++) {
        int t = volume->frame_of[i];
        if (!names[labels[i]])
            names[labels[i]] = *last = *last % limit + 1;
        stored[t][i - volume->first[t]] = names[labels[i]];
    }
    free(names);
}
