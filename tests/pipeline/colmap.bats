# Our tools between COLMAP's own. They are skipped where it is not installed.
load mvs

export QT_QPA_PLATFORM=offscreen GLOG_logtostderr=1

# check_workspace FOLDER POINTS: COLMAP fuses at least that many points from it, and meshes ours.
check_workspace() {
    colmap stereo_fusion --workspace_path "$1" --output_path theirs.ply --StereoFusion.min_num_pixels 3 >log
    colmap poisson_mesher --input_path "$1/fused.ply" --output_path mesh.ply --PoissonMeshing.depth 7 \
        --PoissonMeshing.trim 0 --PoissonMeshing.num_threads 1 >log
    holds "$(grep -am1 '^element vertex' theirs.ply | cut -d ' ' -f 3) > $2"
    holds "$(grep -am1 '^element face' mesh.ply | cut -d ' ' -f 3) > 2000"
}

@test "COLMAP's binary model gives the views that the text one does" {
    needs colmap
    scene scene --lens OPENCV,170,175,103,72,0.15,-0.05,0.004,-0.003
    mkdir binary
    colmap model_converter --input_path scene/sparse --output_path binary --output_type BIN
    mvs-undistort scene >text.mvs
    mvs-undistort binary scene/images >binary.mvs
    py '
        for a, b in zip(views("text.mvs"), views("binary.mvs"), strict=True):
            assert all(a[key] == b[key] for key in ("name", "image", "tracks", "intrinsics"))
            assert np.allclose(a["rotation"] + a["translation"], b["rotation"] + b["translation"])'
}

@test "we take over from image_undistorter, and COLMAP takes over from us" {
    needs colmap
    scene scene --kind plane --lens SIMPLE_RADIAL,170,100,75,-0.1
    scene truth --kind plane
    colmap image_undistorter --image_path scene/images --input_path scene/sparse --output_path dense >log
    cp -r dense before
    "$ROOT/examples/reconstruct.sh" dense dense
    diff -r before/images dense/images && diff -r before/sparse dense/sparse
    holds "$(score f1 coarse truth --cloud dense/fused.ply) > 0.85"
    check_workspace dense 10000
    holds "$(score accuracy coarse truth --cloud theirs.ply) > 0.95"
}

@test "COLMAP fuses our workspace of a model without points" {
    needs colmap
    scene scene --kind plane --points 0
    "$ROOT/examples/reconstruct.sh" scene dense
    check_workspace dense 10000
}

@test "COLMAP's structure from motion on real photographs, our pipeline, then its fusion and mesher" {
    needs colmap && needs_data fountain && needs_plain_build
    mkdir -p project/sparse
    cp -r "$DATA/mvs/fountain/images" project
    colmap feature_extractor --database_path db --image_path project/images --ImageReader.single_camera 1 \
        --SiftExtraction.use_gpu 0 --SiftExtraction.first_octave 0 --SiftExtraction.max_num_features 1000 >log
    colmap exhaustive_matcher --database_path db --SiftMatching.use_gpu 0 >log
    colmap mapper --database_path db --image_path project/images --output_path project/sparse >log
    "$ROOT/examples/reconstruct.sh" project dense --max-size 640
    py '
        stream = views("dense/filtered.mvs")
        assert len(stream) == 11 and stream[0]["lens"] == "SIMPLE_RADIAL"
        for view in stream:
            x, y, z = raster(view, "points").reshape(-1, 3).T
            fx, fy, cx, cy = view["intrinsics"]
            depth = raster(view, "depth")[(fy * y / z + cy - 1e-3).astype(int), (fx * x / z + cx - 1e-3).astype(int)]
            assert (abs(depth / z - 1) < 0.01).mean() > 0.8'
    check_workspace dense 100000
}
