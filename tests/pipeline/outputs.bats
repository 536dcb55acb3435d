# What mvs-export, mvs-fuse and mvs-eval write.
load mvs

setup_file() {
    share_stages
}

@test "TIFF, PFM and PNG hold the stream's depths, the right way up" {
    for format in tiff pfm png preview; do mvs-export --format $format -o out "$SHARED/filter.mvs"; done
    py '
        depth = raster(views(S + "filter.mvs")[2], "depth")
        assert (tifffile.imread("out/depth/0002.tif") == depth).all() and depth.any()
        kind, size, scale, samples = Path("out/depth/0002.pfm").read_bytes().split(b"\n", 3)
        assert (kind, size, float(scale)) == (b"Pf", b"200 150", -1)
        assert (np.frombuffer(samples, "<f4").reshape(150, 200)[::-1] == depth).all()
        assert abs(np.array(Image.open("out/depth/0002.png")) / 1000 - depth).max() < 0.00051
        normal = tifffile.imread("out/normal/0002.tif")
        assert np.allclose(np.linalg.norm(normal, axis=2), depth > 0) and np.median(normal[130:, :, 1]) < -0.9
        preview = np.array(Image.open("out/preview/0002.png"))
        assert (preview[:, 200:400].any(axis=2) == (depth > 0)).all()'
    refuses 'does not suit 16 bits.*--depth-unit' mvs-export --format png --depth-unit 1e-5 -o out "$SHARED/filter.mvs"
}

@test "--original-grid gives depths on the distorted pixels" {
    scene scene --kind plane --views 3 --size 320x240 --lens SIMPLE_RADIAL,270,160,120,0.1
    mvs-undistort scene --depth scene/gt --max-size 250 | mvs-select | mvs-export --original-grid -o out
    py '
        depth, truth = tifffile.imread("out/depth/0001.tif"), tifffile.imread("scene/gt/0001.tif")
        assert (depth > 0).mean() > 0.95 and np.percentile(abs(depth - truth)[depth > 0], 95) < 1e-4'
}

@test "a workspace has only PINHOLE cameras, planar maps and consistent tracks" {
    for lens in SIMPLE_PINHOLE,170,100,75 SIMPLE_RADIAL,170,100,75,0; do
        rm -rf dense && scene scene --views 3 --lens $lens
        mvs-undistort scene | dense | tee out.mvs | mvs-export --format colmap -o dense
        py '
        cameras = list(struct.iter_unpack("<IiQQ4d", Path("dense/sparse/cameras.bin").read_bytes()[8:]))
        assert cameras == [(i, 1, 200, 150, 170, 170, 100, 75) for i in (1, 2, 3)]
        view, data = views("out.mvs")[1], Path("dense/stereo/normal_maps/0001.jpg.geometric.bin").read_bytes()
        normal = np.frombuffer(data.removeprefix(b"200&150&3&"), "<f4").reshape(3, 150, 200)
        assert abs(normal.transpose(1, 2, 0) - raster(view, "normal") / 127)[raster(view, "depth") > 0].max() < 0.02'
    done
    mvs-undistort dense --depth dense/stereo/depth_maps >again.mvs
    py '
        for a, b in zip(views("out.mvs"), views("again.mvs")):
            assert (raster(a, "depth") == raster(b, "depth")).all()
            assert np.allclose(raster(a, "points"), raster(b, "points"), atol=1e-5)'
}

@test "export fills a matching workspace, and never replaces a project's files" {
    cp -r "$SHARED/scene" .
    mvs-export --format colmap -o scene "$SHARED/filter.mvs"
    diff -r -x stereo scene "$SHARED/scene"
    [[ -s scene/stereo/depth_maps/0004.jpg.geometric.bin ]]
    scene other --lens SIMPLE_RADIAL,170,100,75,0.1
    cp -r other before
    refuses 'would be lost' mvs-export --format colmap -o other <(mvs-undistort other)
    diff -r other before
}

@test "fused.ply.vis lists views that see each point, in the model's order" {
    cp -r "$SHARED/scene" .
    py 'rename("scene", ["e.jpg", "a.jpg", "d.jpg", "b.jpg", "c.jpg"])'
    mvs-undistort scene | dense >out.mvs
    for voxel in 1e-4 0.05; do
        mvs-fuse out.mvs -o cloud.ply --vis cloud.vis --voxel $voxel
        py '
        points, lists = positions("cloud.ply"), visibility("cloud.vis")
        assert len(points) == len(lists) and np.mean([len(set(views)) for views in lists]) > 2
        for index, photo in enumerate(photos("scene")):
            view = next(v for v in views("out.mvs") if v["name"] == photo.name)
            x, y, z = project(view, points[[index in seen for seen in lists]])
            depth = raster(view, "depth")[y.clip(0, 149).astype(int), x.clip(0, 199).astype(int)]
            assert (abs(depth / z - 1) < 0.03).mean() > 0.95'
    done
}

@test "the bounding box keeps exactly the points inside it" {
    mvs-fuse "$SHARED/filter.mvs" --precision double >all.ply
    mvs-fuse "$SHARED/filter.mvs" --precision double --bounding-box=-1,-2,-0.5,1.5,3,1 >box.ply
    py '
        points = positions("all.ply")
        inside = ((points >= [-1, -2, -0.5]) & (points <= [1.5, 3, 1])).all(axis=1)
        assert 0.05 < inside.mean() < 0.9 and (cloud("all.ply")[inside] == cloud("box.ply")).all()'
}

@test "--voxel leaves the mean of each cube" {
    mvs-fuse "$SHARED/filter.mvs" --precision double >all.ply
    mvs-fuse "$SHARED/filter.mvs" --precision double --voxel 0.25 >thin.ply
    py '
        points, thin = positions("all.ply"), cloud("thin.ply")
        _, first, cube = np.unique(np.floor(points / 0.25), axis=0, return_index=True, return_inverse=True)
        for key, tolerance in ("x", 1e-9), ("z", 1e-9), ("green", 0.51):
            means = np.bincount(cube.ravel(), cloud("all.ply")[key]) / np.bincount(cube.ravel())
            assert abs(means[np.argsort(first)] - thin[key]).max() < tolerance'
}

@test "mvs-eval gives the scores that their definitions do" {
    scene scene --views 3 --size 48x36
    py '
        rng, tolerances, shots = np.random.default_rng(1), (0.15, 0.4), photos("scene")
        cameras = [dict(rotation=p.pose[:3, :3], translation=p.pose[:3, 3], intrinsics=p.intrinsics) for p in shots]
        truths = [tifffile.imread(f"scene/gt/{p.name[:4]}.tif") for p in shots]
        def inside(camera, points):
            x, y, z = project(camera, points)
            return (z > 0) & (x >= 0) & (x < 48) & (y >= 0) & (y < 36)
        surface, wanted = [], []
        for p, camera, truth in zip(shots, cameras, truths):
            (fx, fy, cx, cy), (y, x) = p.intrinsics, np.nonzero((truth > 0) & np.isfinite(truth))
            local = np.c_[(x + 0.5 - cx) / fx, (y + 0.5 - cy) / fy, np.ones(len(x))] * truth[y, x, None]
            surface.append((local - p.pose[:3, 3]) @ p.pose[:3, :3])
            wanted.append(surface[-1][np.any([inside(c, surface[-1]) for c in cameras if c is not camera], 0)])
        surface, wanted = np.concatenate(surface), np.concatenate(wanted)
        points = surface[::7] + rng.normal(0, 0.2, surface[::7].shape)
        exposed = np.zeros(len(points), bool)
        for camera, truth in zip(cameras, truths):
            nearest = np.lib.stride_tricks.sliding_window_view(np.pad(truth, 1, "edge"), (3, 3)).min((2, 3))
            x, y, z = project(camera, points[seen := inside(camera, points)])
            exposed[seen] |= z < nearest[y.astype(int), x.astype(int)]
        def share(points, right):
            cube = np.unique((points - points.min(0)) // tolerances[0], axis=0, return_inverse=True)[1].ravel()
            return np.mean(np.bincount(cube, right) / np.bincount(cube))
        to_truth = np.linalg.norm(points[:, None] - surface, axis=2).min(1)
        to_cloud = np.linalg.norm(wanted[:, None] - points, axis=2).min(1)
        json.dump({"completeness": [share(wanted, to_cloud < t) for t in tolerances],
                   "accuracy": [share(points[j := exposed | (to_truth < t)], to_truth[j] < t) for t in tolerances]}, open("expected.json", "w"))
        properties = "".join(f"property double {axis}\n" for axis in "xyz")
        np.savetxt("cloud.ply", points, comments="", header=f"ply\nformat ascii 1.0\nelement vertex {len(points)}\n{properties}end_header")'
    mvs-eval scene --cloud - --depth scene/gt --tolerance 0.15,0.4 <cloud.ply >actual.json
    py '
        actual, expected = json.load(open("actual.json")), json.load(open("expected.json"))
        assert actual["depth"] == [1, 1] and all(np.allclose(actual[key], expected[key], atol=0.002) for key in expected), (actual, expected)'
}

@test "mvs-eval scores a stream as it does the exported maps, and names what is missing" {
    mvs-export -o out "$SHARED/filter.mvs"
    [[ $(mvs-eval "$SHARED/scene" --depth out/depth) == "$(mvs-eval "$SHARED/scene" <"$SHARED/filter.mvs")" ]]
    rm out/depth/0003.tif
    refuses 'no depth map for 0003.jpg' mvs-eval "$SHARED/scene" --depth out/depth
    head -c 5000 "$SHARED/cloud.ply" >cut.ply
    refuses 'cut.ply.*is missing' mvs-eval "$SHARED/scene" --cloud cut.ply
}
