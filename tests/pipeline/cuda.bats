# The CUDA back end: its host code and kernels on tests/gpu/stand-in.
# shellcheck disable=SC2154 # bats sets $stderr
load mvs

on_stand_in() {
    stand-in-mvs-patchmatch "$@" "$SHARED/select.mvs" | stand-in-mvs-geomrefine "$@" |
        stand-in-mvs-filter "$@"
}

setup_file() {
    share_stages --views 3 --size 203x61
    on_stand_in --device cuda --threads 3 >"$SHARED/gpu.mvs"
}

@test "the GPU's depths are nearer to the CPU's than those of another seed are" {
    mvs-patchmatch --seed 1 "$SHARED/select.mvs" | mvs-geomrefine | mvs-filter >other.mvs
    py '
        paths = S + "filter.mvs", S + "gpu.mvs", "other.mvs"
        cpu, gpu, other = (np.stack([raster(v, "depth") for v in views(path)]) for path in paths)
        shares = [(abs(depth - cpu) <= 0.01 * cpu).mean() for depth in (gpu, other)]
        print((cpu > 0).mean(), shares)
        assert (cpu > 0).mean() > 0.4 and shares[0] > shares[1] > 0.6'
    holds "($(score depth fine "$SHARED/scene" "$SHARED/gpu.mvs") - \
        $(score depth fine "$SHARED/scene" "$SHARED/filter.mvs")) ^ 2 < 0.01 ^ 2"
}

@test "the order of the GPU's threads, the junk in its memory and the host's threads change no byte" {
    STAND_IN_SEED=1 on_stand_in --device cuda:1 --threads 1 | cmp - "$SHARED/gpu.mvs"
}

@test "--device auto takes a GPU, and says so" {
    run -0 stand-in-mvs-filter "$SHARED/geomrefine.mvs" -o out.mvs
    [[ $output == 'mvs-filter: using GPU 0' ]]
}

@test "a GPU that gets a known scene wrong is refused" {
    export STAND_IN_NOISY=0
    refuses 'GPU 0 is refused.*known scene' stand-in-mvs-filter --device cuda "$SHARED/geomrefine.mvs" -o out.mvs
    run -0 stand-in-mvs-filter "$SHARED/geomrefine.mvs" -o out.mvs
    [[ $output == *'using the CPU'*'GPU 0 is refused'* ]]
    cmp out.mvs "$SHARED/filter.mvs"
}

@test "a missing GPU, a full one and a failed launch are errors that leave no file" {
    solve=(stand-in-mvs-patchmatch "$SHARED/select.mvs" -o out.mvs --device)
    refuses 'there is no GPU 2' "${solve[@]}" cuda:2
    STAND_IN_MEMORY=350000 refuses '\.jpg.*out of memory; lower' "${solve[@]}" cuda
    STAND_IN_LAUNCHES=150 refuses '\.jpg.*GPU 0: unspecified launch failure' "${solve[@]}" cuda
    [[ ! -e out.mvs ]]
}
