/* Dense inverse search (Kroeger, Timofte, Dai and Van Gool, 2016), from coarse to fine. At each
 * level, patches find their own shifts and are blended into a dense field (patches.lanes.c), which
 * a variational step then smooths (variational.lanes.c). */
#include "vseg/flow/flow.h"

#include "base/linear.h"
#include "image/filters.h"
#include "vseg/flow/kernels.h"

enum { COARSEST_SIDE = 12 };
/* The finest level holds most of the pixels, so it gets fewer patches and rounds. */
enum { COARSE_STRIDE = 4, FINEST_STRIDE = 6, COARSE_ROUNDS = 3, FINEST_ROUNDS = 1 };

FlowPyramid flow_pyramid_new(Plane grey)
{
    FlowPyramid pyramid = {1, {grey}};
    for (Plane *last = pyramid.level;
         pyramid.levels < PYRAMID_MAX_LEVELS && MIN(last->width, last->height) >= 2 * COARSEST_SIDE;
         last++)
        pyramid.level[pyramid.levels++] = filters()->halve(last);
    return pyramid;
}

void flow_pyramid_free(FlowPyramid *pyramid)
{
    planes_free(pyramid->level, pyramid->levels);
    pyramid->levels = 0;
}

static void enlarge_flow(Flow *flow, const Plane *size)
{
    Flow larger = {filters()->enlarge(&flow->u, size->width, size->height, 2),
                   filters()->enlarge(&flow->v, size->width, size->height, 2)};
    flow_free(flow);
    *flow = larger;
}

Flow flow_between(const FlowPyramid *from, const FlowPyramid *to)
{
    const Plane *top = &from->level[from->levels - 1];
    Flow flow = {plane_zeroed(top->width, top->height), plane_zeroed(top->width, top->height)};
    for (int level = from->levels - 1; level >= 0; level--) {
        const Plane *a = &from->level[level], *b = &to->level[level];
        if (a != top)
            enlarge_flow(&flow, a);
        ISA_PICK(patch_kernels)->search(a, b, level ? COARSE_STRIDE : FINEST_STRIDE, &flow);
        ISA_PICK(variational_kernels)->refine(a, b, level ? COARSE_ROUNDS : FINEST_ROUNDS, &flow);
    }
    return flow;
}

void flow_free(Flow *flow)
{
    plane_free(&flow->u);
    plane_free(&flow->v);
}
