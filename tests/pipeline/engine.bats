# The presets, ablations and passes of the three per-view stages.
load mvs

setup_file() {
    share_stages --views 4 --size 208x120
}

# depth_after OPTION...: the fine score of the stages, when the first has these options.
depth_after() {
    mvs-patchmatch "$@" "$SHARED/select.mvs" | mvs-geomrefine | mvs-filter | score depth fine "$SHARED/scene"
}

f1_of() {
    mvs-filter "$1" | mvs-fuse | score f1 coarse "$SHARED/scene" --cloud -
}

@test "every preset reconstructs, and more work gives a better cloud" {
    for preset in fast default best paper; do
        reconstruct --preset $preset "$SHARED/scene" >cloud.ply
        holds "$(score accuracy coarse "$SHARED/scene" --cloud cloud.ply) > 0.85"
        declare "$preset=$(score f1 coarse "$SHARED/scene" --cloud cloud.ply)"
    done
    # shellcheck disable=SC2154 # declared above
    holds "0.4 < $fast && $fast < $default && $default < $best + 0.01 && 0.4 < $paper"
}

@test "each ablation changes the depths, and travels in the stream" {
    for part in normals priors temporal bilateral geometric; do
        mvs-patchmatch --without $part "$SHARED/select.mvs" | mvs-geomrefine >"$part.mvs"
    done
    py '
        whole = raster(views(S + "geomrefine.mvs")[1], "depth")
        for part in "normals", "priors", "temporal", "bilateral", "geometric":
            view = views(part + ".mvs")[1]
            assert view["without"] == part and (raster(view, "depth") != whole).mean() > 0.01, part
        assert not raster(views("normals.mvs")[1], "normal")[..., :2].any()'
}

@test "without normals, the paper's fusion does not compare them" {
    mvs-patchmatch --without normals "$SHARED/select.mvs" | mvs-geomrefine | mvs-filter |
        mvs-fuse --preset paper >cloud.ply
    py 'assert len(cloud("cloud.ply")) > 3000, len(cloud("cloud.ply"))'
}

@test "slanted planes raise the score" {
    holds "$(depth_after --without normals) < $(depth_after) - 0.03"
}

@test "a geometric pass gives a better cloud, and a second one moves on from the first" {
    mvs-geomrefine "$SHARED/geomrefine.mvs" -o twice.mvs
    holds "$(f1_of "$SHARED/geomrefine.mvs") > $(f1_of "$SHARED/patchmatch.mvs")"
    holds "$(f1_of twice.mvs) > $(f1_of "$SHARED/patchmatch.mvs")"
    run -1 cmp -s twice.mvs "$SHARED/geomrefine.mvs"
}

@test "every instruction set gives about the same score" {
    widest=$(score depth fine "$SHARED/scene" "$SHARED/filter.mvs")
    for isa in simd4 scalar; do
        holds "($(depth_after --isa $isa) - $widest) ^ 2 < 0.015 ^ 2"
    done
}

@test "images of a few pixels pass through the stages" {
    for size in 1x1 2x40 33x3; do
        rm -rf tiny && scene tiny --views 3 --size $size --points 0 --lens PINHOLE,30,30,1,1
        mvs-undistort -q tiny | py '
            stream = records("/dev/stdin")
            for view in stream[1:]:
                sources = [i for i in range(3) if i != view["index"]]
                view.update(stage="select", sources=sources, depth_range=[1.0, 30.0])
            emit(stream)' | mvs-patchmatch | mvs-geomrefine | mvs-filter >out.mvs
        py '
            depths = np.stack([raster(view, "depth") for view in views("out.mvs")])
            assert len(depths) == 3 and np.isfinite(depths).all() and (depths >= 0).all()'
    done
}
