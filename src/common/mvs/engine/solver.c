/* Runs the settings' schedules of kernels on one view. */
#include "mvs/engine/solver.h"

#include "base/jobs.h"
#include "base/random.h"
#include "mvs/engine/transfer.h"

typedef struct {
    const Task *task;
    const Backend *backend;
    int level;
    Problem problem;
    int32_t *colours; /* the problem's reference */
    int16_t *gradient;
    Surface surface, spare;
    Random random;
    int sweeps, surveys, planned_surveys;
} Solver;

/* One allocation, which the disparities begin. */
static Surface new_surface(const Backend *backend, Grid grid)
{
    size_t size = (size_t)grid.pitch * grid.height;
    float *memory =
        allocate_layers(backend, grid, 1, sizeof(float) + sizeof(int32_t) + sizeof(int16_t));
    return memory ? (Surface){memory, (int32_t *)memory + size, (int16_t *)memory + 4 * size}
                  : (Surface){0};
}

static uint8_t *new_source_layers(const Solver *solver)
{
    return allocate_layers(solver->backend, solver->problem.grid, solver->task->source_count, 1);
}

/* Takes over the level's colours. Gives the old problem, whose layers the caller releases. */
static Problem change_problem(Solver *solver, int level, bool transposed, int32_t *colours)
{
    const Backend *backend = solver->backend;
    Problem old = solver->problem, *problem = &solver->problem;
    backend->release(solver->gradient);
    solver->level = level;
    *problem = problem_of(solver->task, level, transposed);
    problem->reference = solver->colours = colours;
    problem->gradient = solver->gradient =
        allocate_layers(backend, problem->grid, 1, sizeof(int16_t));
    ReferenceArguments arguments = {problem->grid,
                                    solver->task->reference->pyramid.textures[level][transposed],
                                    colours, solver->gradient};
    run_on_grid(backend, RUN_pack_reference, &arguments, problem->grid, 1);
    return old;
}

static void release_spare(Solver *solver)
{
    solver->backend->release(solver->spare.disparity);
    solver->spare = (Surface){0};
}

static void *transpose_and_release(const Backend *backend, void *from, Grid grid, int layers,
                                   size_t size)
{
    void *to = transpose_layers(backend, from, grid, layers, size);
    backend->release(from);
    return to;
}

/* Carries the planes from the old problem to the present one. */
static void resample_surface(Solver *solver, KernelId kernel, const Problem *old)
{
    const Problem *problem = &solver->problem;
    ResampleArguments arguments = {old->grid,       problem->grid,
                                   solver->surface, new_surface(solver->backend, problem->grid),
                                   old->reference,  problem->reference};
    run_on_grid(solver->backend, kernel, &arguments, problem->grid, 1);
    solver->backend->release(solver->surface.disparity);
    solver->surface = arguments.to;
}

static void orient(Solver *solver, bool transposed)
{
    if (solver->problem.transposed == transposed)
        return;
    const Backend *backend = solver->backend;
    release_spare(solver);
    int32_t *colours =
        transpose_and_release(backend, solver->colours, solver->problem.grid, 1, sizeof *colours);
    Problem old = change_problem(solver, solver->level, transposed, colours);
    solver->problem.visibility =
        transpose_and_release(backend, old.visibility, old.grid, old.source_count, 1);
    solver->problem.prior =
        transpose_and_release(backend, old.prior, old.grid, old.source_count, 1);
    resample_surface(solver, RUN_transpose_surface, &old);
}

static uint8_t *enlarge_and_release(const Solver *solver, uint8_t *from, Grid grid)
{
    CopyArguments arguments = {grid, solver->problem.grid, from, new_source_layers(solver)};
    run_on_grid(solver->backend, RUN_enlarge_bytes, &arguments, arguments.to_grid,
                solver->task->source_count);
    solver->backend->release(from);
    return arguments.to;
}

/* The full size needs the most memory, so it waits until the last view's result has been freed. */
static void make_room_for(int level)
{
    if (level == 0)
        jobs_await_delivery();
}

static void descend(Solver *solver)
{
    orient(solver, false);
    release_spare(solver);
    int32_t *coarse_reference = solver->colours;

    int finer = solver->level - 1;
    make_room_for(finer);
    Problem old = change_problem(solver, finer, false, solver->task->colours[finer]),
            *new = &solver->problem;
    new->visibility = enlarge_and_release(solver, old.visibility, old.grid);
    new->prior = enlarge_and_release(solver, old.prior, old.grid);
    resample_surface(solver, RUN_enlarge_surface, &old);
    solver->backend->release(coarse_reference);
}

/* Makes the spare surface the present one, for a kernel to fill from the other. */
static void swap_surfaces(Solver *solver, Surface *from, Surface *to)
{
    *from = solver->surface;
    *to = solver->spare.disparity ? solver->spare
                                  : new_surface(solver->backend, solver->problem.grid);
    solver->surface = *to;
    solver->spare = *from;
}

static void sweep(Solver *solver, Step step)
{
    const Problem *problem = &solver->problem;
    int segment = step.tries & TRY_PREVIOUS ? solver->task->settings->segment : 1;
    SweepArguments arguments = {.problem = *problem,

                                .step = step,
                                .segment = segment,
                                .shift = random_below(&solver->random, segment),
                                .perturbation = exp2f(-0.25F * (float)solver->sweeps),
                                .seed = (uint32_t)random_bits(&solver->random)};
    solver->sweeps += step.tries != 0;
    swap_surfaces(solver, &arguments.from, &arguments.to);
    solver->backend->run(
        problem->model.window.side == WIDE_WINDOW ? RUN_sweep_wide : RUN_sweep_narrow, &arguments,
        (Launch){problem->grid.width, problem->grid.height + arguments.shift, segment});
}

static void weigh_priors(const Solver *solver)
{
    SurfaceArguments arguments = {solver->problem, solver->surface, 0};
    run_on_grid(solver->backend, RUN_weigh_priors, &arguments, solver->problem.grid, 1);
}

/* From the costs that a survey has left in the place of the priors. */
static void infer_visibility(Solver *solver)
{
    const Problem *problem = &solver->problem;
    const ViewModel *model = &problem->model.views;
    float progress = (float)solver->surveys++ / (float)solver->planned_surveys;
    InferArguments arguments = {problem->grid, problem->prior, problem->visibility, *model,
                                0.5F + 0.5F * model->persistence * progress};
    int stretches = (problem->grid.height + CHAIN_ROWS - 1) / CHAIN_ROWS;
    solver->backend->run(RUN_infer_visibility, &arguments,
                         (Launch){problem->grid.width, stretches * problem->source_count, 1});
}

static void smooth(Solver *solver, int stride)
{
    const Problem *problem = &solver->problem;
    SmoothArguments arguments = {problem->grid, problem->reference, .model = problem->model,
                                 .stride = stride};
    swap_surfaces(solver, &arguments.from, &arguments.to);
    run_on_grid(solver->backend, RUN_smooth_surface, &arguments, problem->grid, 1);
}

static void take_step(Solver *solver, Step step)
{
    if (step.action == STEP_SMOOTH) {
        smooth(solver, step.reach);
        return;
    }
    orient(solver, is_sideways(step));
    sweep(solver, step);
    if (step.action == STEP_SURVEY) {
        infer_visibility(solver);
        weigh_priors(solver);
    }
}

static void follow(Solver *solver, Schedule schedule)
{
    make_room_for(solver->level);
    for (int round = 0; round < schedule.rounds; round++)
        for (const Step *step = schedule.steps; step->action != STEP_END; step++)
            take_step(solver, *step);
}

/* Leaves the priors to the caller. */
static Solver solver_start(const Task *task, int level)
{
    Solver solver = {.task = task, .backend = task->backend, .random = {task->seed}};
    for (int i = 0; i <= level; i++)
        solver.planned_surveys += count_surveys(level_schedule(task->settings, i, level + 1));
    change_problem(&solver, level, false, task->colours[level]);
    solver.problem.visibility = new_source_layers(&solver);
    solver.surface = new_surface(task->backend, solver.problem.grid);
    return solver;
}

static void solver_finish(Solver *solver, Maps *maps)
{
    const Backend *backend = solver->backend;
    orient(solver, false);
    const Problem *problem = &solver->problem;
    size_t pixels = (size_t)problem->grid.width * problem->grid.height;
    release_spare(solver);
    backend->release(solver->gradient);
    backend->release(problem->prior);
    maps->depth = backend->allocate(pixels * sizeof(float));
    maps->normal = backend->allocate(pixels * 3);
    maps->visibility = backend->allocate(pixels * maps->visibility_channels);
    maps->confidence = backend->allocate(pixels);
    MapArguments arguments = {*problem, solver->surface, *maps};
    run_on_grid(backend, RUN_write_maps, &arguments, problem->grid, 1);
    backend->release(solver->surface.disparity);
    backend->release(problem->visibility);
    backend->release(solver->colours);
}

void solve_from_scratch(const Task *task, Maps *maps)
{
    int levels = task->reference->pyramid.count;
    Solver solver = solver_start(task, levels - 1);
    solver.problem.prior = new_source_layers(&solver);
    SurfaceArguments arguments = {solver.problem, solver.surface,
                                  (uint32_t)random_bits(&solver.random)};
    run_on_grid(task->backend, RUN_start_at_random, &arguments, solver.problem.grid, 1);
    follow(&solver, level_schedule(task->settings, solver.level, levels));
    while (solver.level > 0) {
        descend(&solver);
        follow(&solver, level_schedule(task->settings, solver.level, levels));
    }
    solver_finish(&solver, maps);
}

static void complete_normals(const Task *task, Maps *maps)
{
    const Pinhole *camera = &task->reference->camera;
    if (maps->normal)
        return;
    maps->normal = task->backend->allocate((size_t)camera->width * camera->height * 3);
    MapArguments arguments = {.problem = problem_of(task, 0, false), .maps = *maps};
    run_on_grid(task->backend, RUN_estimate_normals, &arguments, arguments.problem.grid, 1);
}

void solve_from_maps(const Task *task, Maps *maps)
{
    complete_normals(task, maps);
    Solver solver = solver_start(task, 0);
    MapArguments arguments = {solver.problem, solver.surface, *maps};
    run_on_grid(task->backend, RUN_start_from_maps, &arguments, solver.problem.grid, 1);
    maps_release(task->backend, maps);
    solver.problem.prior = new_source_layers(&solver);
    weigh_priors(&solver);
    solver.sweeps = task->settings->earlier_sweeps;
    follow(&solver, level_schedule(task->settings, 0, 1));
    solver_finish(&solver, maps);
}

void filter_maps(const Task *task, Maps *maps)
{
    const Pinhole *camera = &task->reference->camera;
    complete_normals(task, maps);
    maps->support = task->backend->allocate((size_t)camera->width * camera->height);
    Problem problem = problem_of(task, 0, false);
    problem.reference = task->colours[0];
    FilterArguments arguments = {problem,
                                 allocate_layers(task->backend, problem.grid, 1, sizeof(float)),
                                 allocate_layers(task->backend, problem.grid, 1, sizeof(int16_t)),
                                 allocate_layers(task->backend, problem.grid, 1, 1), *maps};
    run_on_grid(task->backend, RUN_count_support, &arguments, problem.grid, 1);
    run_on_grid(task->backend, RUN_clear_unsupported, &arguments, problem.grid, 1);
    task->backend->release(arguments.disparities);
    task->backend->release(arguments.merits);
    task->backend->release(arguments.supporters);
    task->backend->release(task->colours[0]);
}

void maps_release(const Backend *backend, Maps *maps)
{
    void *layers[] = {maps->depth, maps->normal, maps->visibility, maps->confidence, maps->support};
    for (size_t i = 0; i < sizeof layers / sizeof *layers; i++)
        backend->release(layers[i]);
    maps->depth = NULL;
    maps->normal = maps->visibility = maps->confidence = maps->support = NULL;
}
