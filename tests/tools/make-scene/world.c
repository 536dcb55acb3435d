#include "world.h"

#include "base/memory.h"

const char *const kind_names[] = {"yard", "room", "street", "plane", "steps", "pole", NULL};

typedef struct {
    World *world;
    Random random;
} Builder;

static double any(Builder *b, double low, double high)
{
    return random_between(&b->random, low, high);
}

static Vec3 any_vector(Random *random, Vec3 low, Vec3 high)
{
    double x = random_between(random, low.x, high.x), y = random_between(random, low.y, high.y);
    return (Vec3){x, y, random_between(random, low.z, high.z)};
}

static Paint paint_of(Builder *b, double contrast)
{
    Vec3 tint = any_vector(&b->random, (Vec3){0.9, 0.85, 0.7}, (Vec3){1.2, 1.05, 1.05});
    Paint paint = {.colour = vec_scale(tint, any(b, 0.35, 0.7))};
    paint.contrast = contrast * any(b, 0.7, 1.3);
    paint.grain = any(b, 0.03, 0.12) * b->world->distance;
    return paint;
}

static Paint textured(Builder *b)
{
    return paint_of(b, 0.3);
}

static Paint plain(Builder *b)
{
    return paint_of(b, 0.006);
}

static Paint any_paint(Builder *b)
{
    double luck = any(b, 0, 1);
    Paint paint = paint_of(b, luck < 0.2 ? 0.006 : luck < 0.4 ? 0.05 : 0.3);
    paint.gloss = luck > 0.8 ? 0.25 : 0;
    return paint;
}

/* Turns it about the vertical, after tipping it about x. */
static Solid *add(Builder *b, Shape shape, Vec3 centre, Vec3 half_size, double yaw, double tip)
{
    World *w = b->world;
    Mat3 about_z = {{{cos(yaw), sin(yaw), 0}, {-sin(yaw), cos(yaw), 0}, {0, 0, 1}}};
    Mat3 about_x = {{{1, 0, 0}, {0, cos(tip), sin(tip)}, {0, -sin(tip), cos(tip)}}};
    w->solids = grow(w->solids, w->count, sizeof *w->solids);
    w->solids[w->count] =
        (Solid){shape, centre, half_size, mat_multiply(about_x, about_z), any_paint(b), -1};
    return &w->solids[w->count++];
}

static void add_slab(Builder *b, Vec3 centre, Vec3 half_size, Paint paint)
{
    add(b, SHAPE_BOX, centre, half_size, 0, 0)->paint = paint;
}

/* Boxes, balls, columns and thin poles, which stand within `reach` of a spot on the ground. */
static void scatter(Builder *b, int count, Vec3 spot, Vec3 reach, double size)
{
    for (int i = 0; i < count; i++) {
        Vec3 at = any_vector(&b->random, vec_subtract(spot, reach), vec_add(spot, reach));
        Vec3 half = vec_scale(any_vector(&b->random, (Vec3){.3, .3, .3}, (Vec3){1, 1, 1.3}), size);
        double yaw = any(b, 0, M_PI), tip = any(b, -0.3, 0.3);
        bool pole = i % 4 == 3;
        if (pole)
            half = (Vec3){half.x / 14, half.x / 14, 2.5 * half.z};
        at.z += 0.9 * half.z;
        add(b, pole ? SHAPE_COLUMN : (Shape)(i % 4), at, half, yaw, i % 3 ? 0 : tip);
    }
}

/* A wall that faces -y, with ledges and panels. */
static void add_house(Builder *b, double x, double y, double half_width, Paint paint)
{
    double half_height = any(b, 1.6, 3);
    add_slab(b, (Vec3){x, y + 1, half_height}, (Vec3){half_width, 1, half_height}, paint);
    for (int i = 0; i < 4; i++) {
        Vec3 at = any_vector(&b->random, (Vec3){x - 0.7 * half_width, y, 0.6},
                             (Vec3){x + 0.7 * half_width, y, 1.6 * half_height});
        Vec3 half = any_vector(&b->random, (Vec3){0.2, 0.03, 0.05}, (Vec3){0.6, 0.25, 0.5});
        add(b, SHAPE_BOX, at, half, 0, 0);
    }
}

static void add_block(Builder *b, double x, bool plain_wall)
{
    Paint paint = plain_wall ? plain(b) : textured(b);
    add_house(b, x, any(b, 2.5, 3.5), 1.5, paint);
    scatter(b, 4, (Vec3){x, 0.3, 0}, (Vec3){1.5, 1.8, 0}, 0.55);
}

static void build_yard(Builder *b)
{
    int plain_block = random_below(&b->random, 4);
    add_slab(b, (Vec3){0, 0, -1}, (Vec3){8, 7, 1}, textured(b));
    for (int i = 0; i < 4; i++)
        add_block(b, 3 * i - 4.5, i == plain_block);
    for (int view = 2; view < b->world->views; view += 4) {
        Vec3 at = any_vector(&b->random, (Vec3){-2.5, -2.5, 0.8}, (Vec3){2.5, -1.5, 0.8});
        add(b, SHAPE_BALL, at, (Vec3){0.25, 0.2, 0.85}, 0, 0)->only_view = view;
    }
}

static void build_room(Builder *b)
{
    add_slab(b, (Vec3){0, -1, -0.1}, (Vec3){4, 4, 0.1}, textured(b));
    add_slab(b, (Vec3){0, -1, 2.8}, (Vec3){4, 4, 0.1}, plain(b));
    add_slab(b, (Vec3){0, 1.6, 1.4}, (Vec3){4, 0.1, 1.5}, plain(b));
    add_slab(b, (Vec3){0, -4.1, 1.4}, (Vec3){4, 0.1, 1.5}, textured(b));
    add_slab(b, (Vec3){-3.3, -1, 1.4}, (Vec3){0.1, 4, 1.5}, textured(b));
    add_slab(b, (Vec3){3.3, -1, 1.4}, (Vec3){0.1, 4, 1.5}, paint_of(b, 0.03));
    for (int i = -1; i <= 1; i++) {
        Vec3 at = any_vector(&b->random, (Vec3){2 * i - 0.5, 1.5, 1.2}, (Vec3){2 * i, 1.5, 1.9});
        add_slab(b, at, (Vec3){0.35, 0.02, 0.25}, textured(b));
    }
    scatter(b, 12, (Vec3){0, 0.3, 0}, (Vec3){2.3, 0.9, 0}, 0.33);
}

static double street_position(const World *world, int view)
{
    return view * world->distance * RADIANS(world->step);
}

/* It grows with the views, so that each has the same amount to see. */
static void build_street(Builder *b)
{
    for (int i = -3; 3 * i < street_position(b->world, b->world->views) + 9; i++) {
        add_slab(b, (Vec3){3 * i, 0, -1}, (Vec3){1.5, 6, 1}, textured(b));
        add_block(b, 3 * i, i % 5 == 2);
    }
}

static void build_plane(Builder *b)
{
    add(b, SHAPE_BOX, (Vec3){0, 0.1, 1}, (Vec3){30, 0.1, 30}, 0.25, -0.3)->paint = textured(b);
}

/* Two walls, 2 and 5 metres from the cameras. */
static void build_steps(Builder *b)
{
    add_slab(b, (Vec3){-5, 0.01, 1}, (Vec3){5, 0.01, 30}, textured(b));
    add_slab(b, (Vec3){0, 3.1, 1}, (Vec3){30, 0.1, 30}, textured(b));
}

/* A thin dark pole against the sky, on faint ground that is seen at a grazing angle. */
static void build_pole(Builder *b)
{
    Paint dark = {{0.15, 0.12, 0.1}, 0.5, 0.2, 0};
    add_slab(b, (Vec3){0, 0, -1}, (Vec3){12, 6, 1}, paint_of(b, 0.05));
    add(b, SHAPE_COLUMN, (Vec3){0, 0, 2}, (Vec3){0.06, 0.06, 2}, 0, 0)->paint = dark;
}

static const struct {
    void (*build)(Builder *builder);
    double distance, eye_height, aim_height;
    double step, widest_arc; /* in degrees */
    double unsteadiness;     /* of the camera, as a share of the distance */
    double tolerance[2];
} kinds[] = {
    [WORLD_YARD] = {build_yard, 6, 1.8, 1.2, 8, 100, 0.06, {0.02, 0.10}},
    [WORLD_ROOM] = {build_room, 2.8, 1.4, 0.9, 7, 110, 0.06, {0.01, 0.05}},
    [WORLD_STREET] = {build_street, 6, 1.8, 1.2, 6, INFINITY, 0.03, {0.02, 0.10}},
    [WORLD_PLANE] = {build_plane, 4, 1, 1, 6, 50, 0.03, {0.01, 0.05}},
    [WORLD_STEPS] = {build_steps, 2, 1, 1, 4, 20, 0.01, {0.02, 0.10}},
    [WORLD_POLE] = {build_pole, 5, 1.2, 1.2, 5, 60, 0.02, {0.02, 0.10}},
};

World world_make(Kind kind, uint64_t seed, int views, double step)
{
    World world = {.kind = kind,
                   .seed = seed,
                   .views = views,
                   .step = step > 0 ? step : MIN(kinds[kind].step, kinds[kind].widest_arc / views),
                   .distance = kinds[kind].distance,
                   .tolerance = {kinds[kind].tolerance[0], kinds[kind].tolerance[1]}};
    kinds[kind].build(&(Builder){&world, random_keyed(seed, kind)});
    return world;
}

/* Close views wander less, as the frames of a video do. */
Pose world_camera(const World *world, int view)
{
    Random random = random_keyed(world->seed + 1, view);
    double angle = RADIANS(world->step) * (view - (world->views - 1) / 2.0), d = world->distance;
    double wander = d * MIN(kinds[world->kind].unsteadiness, RADIANS(world->step) / 2);
    Vec3 eye = {d * sin(angle), -d * cos(angle), kinds[world->kind].eye_height};
    Vec3 aim = {0, 0, kinds[world->kind].aim_height}, most = {wander, wander, wander};
    if (world->kind == WORLD_STREET)
        eye.y = -d, eye.x = aim.x = street_position(world, view);
    eye = vec_add(eye, any_vector(&random, vec_scale(most, -1), most));
    aim = vec_add(aim, any_vector(&random, vec_scale(most, -1), most));
    Vec3 forward = vec_unit(vec_subtract(aim, eye));
    Vec3 up = {random_between(&random, -wander, wander) / d, 0, 1};
    Vec3 right = vec_unit(vec_cross(forward, up));
    Mat3 rotation = {{right, vec_cross(forward, right), forward}};
    return (Pose){rotation, vec_scale(mat_apply(rotation, eye), -1)};
}
