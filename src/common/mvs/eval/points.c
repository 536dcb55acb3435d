/* A k-d tree that halves its boxes. A search needs no nearest point: it narrows to the fine
 * tolerance at the first point within the coarse one, and ends at the first within the fine. */
#include "mvs/eval/points.h"

#include "base/memory.h"

enum { LEAF = 48, WORTH_A_TASK = 1 << 16 };

typedef struct Node {
    Points points;
    Point low, high;
    struct Node *halves; /* two, or NULL */
} Node;

/* Gives the axis along which the box is longest. */
static int measure(Node *node)
{
    Point low = {{INFINITY, INFINITY, INFINITY}}, high = {{-INFINITY, -INFINITY, -INFINITY}};
    for (size_t i = 0; i < node->points.count; i++) {
#pragma GCC unroll 3
        for (int k = 0; k < 3; k++) {
            low.at[k] = MIN(low.at[k], node->points.items[i].at[k]);
            high.at[k] = MAX(high.at[k], node->points.items[i].at[k]);
        }
    }
    node->low = low, node->high = high;
    int longest = 0;
    for (int k = 1; k < 3; k++)
        if (high.at[k] - low.at[k] > high.at[longest] - low.at[longest])
            longest = k;
    return longest;
}

static size_t partition(Points points, int axis, float middle)
{
    size_t below = 0;
    for (size_t i = 0; i < points.count; i++) {
        bool is_below = points.items[i].at[axis] < middle;
        Point point = points.items[i];
        points.items[i] = points.items[below];
        points.items[below] = point;
        below += is_below;
    }
    return below;
}

static void build(Node *node)
{
    Points all = node->points;
    int axis = measure(node);
    float middle = node->low.at[axis] / 2 + node->high.at[axis] / 2;
    size_t below = all.count > LEAF ? partition(all, axis, middle) : 0;
    if (below == 0 || below == all.count)
        return;
    node->halves = allocate(2, sizeof *node->halves);
    node->halves[0].points = (Points){all.items, below};
    node->halves[1].points = (Points){all.items + below, all.count - below};
#pragma omp task if (below > WORTH_A_TASK)
    build(&node->halves[0]);
    build(&node->halves[1]);
}

static void release(Node *node)
{
    for (int i = 0; node->halves && i < 2; i++)
        release(&node->halves[i]);
    free(node->halves);
}

typedef struct {
    Point query, found;
    float squared[TOLERANCES];
    int grade;
} Search;

static inline float distance_to_box(Point p, Point low, Point high)
{
    float sum = 0;
#pragma GCC unroll 3
    for (int k = 0; k < 3; k++) {
        float gap = p.at[k] - CLAMP(p.at[k], low.at[k], high.at[k]);
        sum += gap * gap;
    }
    return sum;
}

static inline bool improves(const Search *search, float squared_distance)
{
    return search->grade > FINE && squared_distance < search->squared[search->grade - 1];
}

static inline void consider(Search *search, Point target)
{
    const float *a = search->query.at, *b = target.at;
    float x = a[0] - b[0], y = a[1] - b[1], z = a[2] - b[2];
    for (; improves(search, x * x + y * y + z * z); search->grade--)
        search->found = target;
}

static void descend(const Node *node, Search *search)
{
    const Node *halves = node->halves;
    if (!halves) {
        for (size_t i = 0; i < node->points.count && search->grade > FINE; i++)
            consider(search, node->points.items[i]);
        return;
    }
    float gaps[2] = {distance_to_box(search->query, halves[0].low, halves[0].high),
                     distance_to_box(search->query, halves[1].low, halves[1].high)};
    for (int i = 0, half = gaps[1] < gaps[0]; i < 2; i++, half = !half)
        if (improves(search, gaps[half]))
            descend(&halves[half], search);
}

uint8_t *grade_by_distance(Points queries, Points targets, const double tolerance[TOLERANCES])
{
    uint8_t *grades = allocate(queries.count, 1);
    Node root = {.points = targets};
#pragma omp parallel
    {
        Search search = {.found = {{INFINITY}}};
        for (int i = 0; i < TOLERANCES; i++)
            search.squared[i] = (float)(tolerance[i] * tolerance[i]);
#pragma omp single
        build(&root);
#pragma omp for schedule(dynamic, 4096)
        for (size_t i = 0; i < queries.count; i++) {
            search.query = queries.items[i];
            search.grade = TOLERANCES;
            consider(&search, search.found); /* the last query's answer often serves again */
            if (search.grade > FINE)
                descend(&root, &search);
            grades[i] = (uint8_t)search.grade;
        }
    }
    release(&root);
    return grades;
}
