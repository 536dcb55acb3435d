# The cameras, images and models that people bring.
load mvs

setup_file() {
    share_stages --kind plane
    F1=$(score f1 coarse "$SHARED/scene" --cloud "$SHARED/cloud.ply")
    export F1
    holds "$F1 > 0.85"
}

copy_scene() {
    cp -r "$SHARED/scene" .
}

# as_good [ARGUMENT...]: the cloud of these arguments to mvs-undistort is as good as the shared one.
as_good() {
    reconstruct "$@" >cloud.ply
    holds "$(score f1 coarse "$SHARED/scene" --cloud cloud.ply) > $F1 - 0.03"
}

@test "each family of lenses gives an accurate cloud" {
    for lens in SIMPLE_RADIAL,170,100,75,-0.15 OPENCV,170,175,103,72,0.15,-0.05,0.004,-0.003 \
        OPENCV_FISHEYE,175,175,100,75,0.05,0.01,0,0 FOV,175,175,100,75,0.8 \
        SIMPLE_DIVISION,175,100,75,-0.2 EUCM,175,175,100,75,0.6,1.1; do
        scene scene --kind plane --lens $lens
        reconstruct scene >cloud.ply
        holds "$(score accuracy coarse "$SHARED/scene" --cloud cloud.ply) > 0.97"
        holds "$(score completeness coarse "$SHARED/scene" --cloud cloud.ply) > 0.75"
    done
}

@test "a fisheye of 195 degrees keeps 120" {
    scene scene --kind plane --views 3 --size 256x256 --lens RADIAL_FISHEYE,75,128,128,0,0
    mvs-undistort scene | dense >out.mvs
    py '
        view = views("out.mvs")[1]
        assert view["width"] / view["intrinsics"][0] > 3.4 and (raster(view, "depth") > 0).mean() > 0.45'
}

@test "a panorama becomes six faces, which see all around" {
    scene scene --kind room --views 4 --size 640x320 --lens EQUIRECTANGULAR,640,320 --points 1500
    mvs-undistort scene | dense | tee out.mvs | mvs-fuse >cloud.ply
    [[ $(stereopipe-info --names out.mvs | head -n 3 | xargs) == '0000-front.jpg 0000-right.jpg 0000-back.jpg' ]]
    py '
        x, y, z = positions("cloud.ply").T
        on_floor, on_wall_behind, on_left_wall = abs(z) < 0.05, abs(y + 4) < 0.05, abs(x + 3.2) < 0.08
        assert min(on_floor.sum(), on_wall_behind.sum(), on_left_wall.sum()) > 3000
        assert ((abs(x) < 3.4) & (y > -4.2) & (y < 1.7) & (z > -0.1)).mean() > 0.95'
}

@test "the model and images are found in their usual places" {
    mkdir -p a/sparse b/colmap/sparse
    cp -r "$SHARED/scene/sparse" a/sparse/0 && cp -r "$SHARED/scene/images" a
    cp -r "$SHARED/scene/sparse" b/colmap/sparse/0 && cp -r "$SHARED/scene/images" b
    for arguments in a a/sparse a/sparse/0/ 'a/sparse/0 b/images' b; do
        # shellcheck disable=SC2086 # one or two words
        mvs-undistort $arguments | cmp - "$SHARED/undistort.mvs"
    done
    refuses 'holds no model' mvs-undistort a/images
}

@test "a model with rigs and frames is read by its composed poses" {
    copy_scene
    echo '1 2 CAMERA 1 CAMERA 2 1 1 0 0 0 0.4 0 0' >scene/sparse/rigs.txt
    sed -nE '1s/^1 (([^ ]+ ){7}).*/1 1 \12 CAMERA 1 1 CAMERA 2 2/p' scene/sparse/images.txt >scene/sparse/frames.txt
    mvs-undistort scene | cmp - "$SHARED/undistort.mvs"
}

@test "CRLF, tabs, blank lines, comments, a BOM and lower case change nothing" {
    copy_scene
    sed -i '1s/^/\xef\xbb\xbf# saved on Windows\r\n\r\n/; s/PINHOLE/pinhole/; s/ /\t /g; s/$/ \r/' scene/sparse/*.txt
    mvs-undistort scene | cmp - "$SHARED/undistort.mvs"
    sed -i '/^[0-9]*\.[0-9]/d' scene/sparse/images.txt # the lines of observations
    mvs-undistort scene | cmp - "$SHARED/undistort.mvs"
    sed -i -z 's/\n//g' scene/sparse/*.txt # leaves CR alone
    mvs-undistort scene | cmp - "$SHARED/undistort.mvs"
    py 'Path("scene/sparse/cameras.txt").write_text(Path(S + "scene/sparse/cameras.txt").read_text(), "utf-16")'
    refuses 'cameras.txt is in UTF-16' mvs-undistort scene
}

@test "a dense workspace's patch-match.cfg gives the sources" {
    mvs-export --format colmap -o dense "$SHARED/undistort.mvs"
    printf '# mine\r\n0000.jpg\r\n0004.jpg; 0002.jpg\r\n\r\n0001.jpg\r\n__all__\r\n' >dense/stereo/patch-match.cfg
    mvs-undistort dense | mvs-select >out.mvs
    py 'v = views("out.mvs"); assert sorted(v[0]["sources"]) == [2, 4] and len(v[1]["sources"]) == 4'
    printf '0000.jpg\nabsent.jpg\n' >dense/stereo/patch-match.cfg
    refuses 'patch-match.cfg, line 2: .*absent.jpg' mvs-undistort dense
}

@test "MVSNet's and nerfstudio's layouts give as good a cloud" {
    py 'write_mvsnet(S + "scene", "mvsnet"); write_nerfstudio(S + "scene", "nerf")'
    mv mvsnet/images/00000001.{jpg,JPEG}
    as_good mvsnet
    as_good nerf
    sed '1s/^/\xef\xbb\xbf/; s/, /,\r\n\t/g' nerf/transforms.json >nerf/windows.JSON
    mvs-undistort nerf/windows.JSON | cmp - <(mvs-undistort nerf)
    sed -i 's/"frames"/"k4": 0.1, &/' nerf/transforms.json
    refuses 'only a fisheye camera has k4' mvs-undistort nerf
}

@test "without sparse points F1 stays within 0.02" {
    for kind in yard room; do
        scene with --kind $kind --views 6 --size 320x240
        scene without --kind $kind --views 6 --size 320x240 --points 0
        [[ ! -s without/sparse/points3D.txt ]]
        reconstruct with >with.ply
        reconstruct without >without.ply
        holds "$(score f1 coarse with --cloud without.ply) > $(score f1 coarse with --cloud with.ply) - 0.02"
    done
}

@test "frames a fifth of a degree apart get distant sources, with points or without" {
    for points in 200 0; do
        scene video --views 60 --step 0.2 --size 160x120 --no-truth --points $points
        mvs-undistort video | mvs-select >out.mvs
        py '
        for view in views("out.mvs"):
            assert min(abs(s - view["index"]) for s in view["sources"][:3]) >= 10, view["sources"]'
    done
}

@test "two and three views give a cloud" {
    for views in 2 3; do
        scene scene --kind plane --views $views
        reconstruct scene >cloud.ply
        holds "$(score f1 coarse scene --cloud cloud.ply) > 0.8"
    done
}

@test "Earth-centred coordinates lose no precision, with baselines of 0.2 m" {
    scene near --kind plane --step 2.9
    scene far --kind plane --step 2.9 --origin 2500000,1400000,5700000
    for place in near far; do mvs-undistort $place | dense | tee $place.mvs | mvs-fuse >$place.ply; done
    py '
        for a, b in zip(views("near.mvs"), views("far.mvs")):
            assert np.median(abs(raster(a, "depth") - raster(b, "depth"))) < 1e-3
        assert cloud("far.ply")["x"].dtype == "f8" and cloud("near.ply")["x"].dtype == "f4"
        near, far = positions("near.ply"), positions("far.ply") - [2500000, 1400000, 5700000]
        gaps = [np.linalg.norm(near - point, axis=1).min() for point in far[::200]]
        assert np.percentile(gaps, 95) < 1e-3 and abs(len(far) / len(near) - 1) < 0.01'
}

@test "any unit of length gives the same result" {
    for unit in 1e-4 1e5; do
        scene scene --kind plane --unit $unit
        mvs-undistort scene | dense | tee out.mvs | mvs-fuse >cloud.ply
        py '
        for a, b in zip(views(S + "filter.mvs"), views("out.mvs")):
            assert np.median(abs(raster(a, "depth") - raster(b, "depth") / float(sys.argv[1]))) < 1e-3' $unit
        holds "($(score f1 coarse scene --cloud cloud.ply) - $F1) ^ 2 < 0.01 ^ 2"
    done
}

@test "16-bit images that use only the values 1000 to 1200 work, as PNG and TIFF" {
    for format in PNG TIFF; do
        copy_scene
        py "resave('scene', lambda image, path: Image.fromarray((np.array(image.convert('L')) / 255 * 200 + 1000).astype('u2')).save(path, '$format'))"
        as_good scene
    done
}

@test "low-contrast, grey, alpha, palette, progressive and CMYK images work" {
    for save in 'point(lambda v: 100 + v // 4).save(path, "PNG")' 'convert("L").save(path, quality=95)' \
        'convert("RGBA").save(path, "PNG")' 'quantize(256).save(path, "PNG")' \
        'save(path, progressive=True, quality=95)' 'convert("CMYK").save(path, quality=95)'; do
        copy_scene
        py "resave('scene', lambda image, path: image.$save)"
        as_good scene
    done
    py 'assert abs(cloud("cloud.ply")["red"].mean() - cloud(S + "cloud.ply")["red"].mean()) < 2'
}

@test "EXIF rotation tags change nothing" {
    copy_scene
    py '
        for name, orientation in ("0001.jpg", 3), ("0002.jpg", 6):
            exif, path = Image.Exif(), Path("scene/images", name)
            exif[0x112] = orientation
            tag, data = exif.tobytes(), path.read_bytes()
            path.write_bytes(data[:2] + b"\xff\xe1" + struct.pack(">H", len(tag) + 2) + tag + data[2:])
            assert Image.open(path).getexif()[0x112] == orientation'
    reconstruct scene | cmp - "$SHARED/cloud.ply"
}

@test "mixed sizes work" {
    scene scene --kind plane --views 6 --size 200x150 --size 197x149 --size 150x200
    mvs-undistort scene | dense >out.mvs
    holds "$(score depth coarse scene out.mvs) > 0.85"
}

@test "pixel centres are at +0.5: cameras held upside down leave no bias" {
    scene scene --kind plane --views 6 --size 160x120 --roll
    mvs-undistort scene | dense >out.mvs
    # Half a pixel would shift these depths by about 0.1.
    py '
        for view in views("out.mvs"):
            depth, truth = raster(view, "depth"), tifffile.imread("scene/gt/%04d.tif" % view["index"])
            assert abs(np.median((depth - truth)[depth > 0])) < 0.004'
}

@test "--max-size shrinks views, and a pinhole image otherwise keeps its pixels" {
    scene scene --kind plane --size 400x300 --format png
    mvs-undistort scene >whole.mvs
    py 'assert (raster(views("whole.mvs")[0], "image") == np.array(Image.open("scene/images/0000.png"))).all()'
    as_good scene --max-size 200
    [[ $(mvs-undistort scene --max-size 150 | stereopipe-info) == *image:150x113* ]]
}

@test "awkward names survive text and binary models, and get files of their own" {
    copy_scene
    py 'rename("scene", ["a b (1).jpg", "cam1/x.jpg", "cam2/x.jpg", "café.jpg", "café.png"])'
    sed -i 's/$/\r/' scene/sparse/images.txt
    mvs-undistort scene | dense | tee out.mvs | mvs-export -o maps
    [[ $(cd maps/depth && find . -type f | LC_ALL=C sort | tr '\n' :) == './a b (1).tif:./café.jpg.tif:./café.png.tif:./cam1/x.tif:./cam2/x.tif:' ]]
    holds "$(score depth coarse scene --depth maps/depth) > 0.85"
    mvs-export --format colmap -o dense out.mvs
    mvs-undistort dense | stereopipe-info --names | cmp - <(stereopipe-info --names out.mvs)
}

@test "masks are undistorted with their images, under COLMAP's and OpenMVS's names" {
    scene scene --kind plane --lens SIMPLE_RADIAL,170,100,75,-0.2 --format png
    mkdir masks
    py '
        for path in Path("scene/images").iterdir():
            image = np.array(Image.open(path))
            image[8:45, 8:60, 0], mask = 255, np.full((150, 200), 255, "u1")
            mask[7:46, 7:61] = 0
            Image.fromarray(image).save(path)
            Image.fromarray(mask).save(f"masks/{path.name}.png")'
    mvs-undistort scene --masks masks | dense | tee out.mvs | mvs-fuse >cloud.ply
    py '
        assert len(cloud("cloud.ply")) > 20000 and cloud("cloud.ply")["red"].max() < 235
        for view in views("out.mvs"):
            masked = raster(view, "mask") == 0
            assert 2000 < masked.sum() < 4000 and not raster(view, "depth")[masked].any()'
    for i in {0..4}; do mv "masks/000$i.png.png" "scene/images/000$i.mask.png"; done
    reconstruct scene | cmp - cloud.ply
    refuses 'holds no mask' mvs-undistort scene --masks masks
}

@test "depth maps from elsewhere, without normals, are refined, filtered and fused" {
    mkdir millimetres
    py 'for p in Path(S + "scene/gt").iterdir(): Image.fromarray((tifffile.imread(p) * 1000 + 0.5).astype("u2")).save(f"millimetres/{p.stem}.png")'
    mvs-undistort "$SHARED/scene" --depth "$SHARED/scene/gt" | mvs-select | mvs-filter | mvs-fuse >exact.ply
    holds "$(score accuracy fine "$SHARED/scene" --cloud exact.ply) > 0.99"
    holds "$(score completeness coarse "$SHARED/scene" --cloud exact.ply) > 0.9"
    py 'assert np.median(cloud("exact.ply")["ny"]) < -0.85'
    mvs-undistort "$SHARED/scene" --depth millimetres --depth-unit 0.001 | mvs-select | mvs-geomrefine | mvs-filter | mvs-fuse >refined.ply
    holds "$(score f1 coarse "$SHARED/scene" --cloud refined.ply) > $F1 - 0.01"
    refuses depth-unit mvs-undistort "$SHARED/scene" --depth millimetres -o out
}

@test "--depth-range bounds the depths" {
    scene scene --kind steps
    mvs-undistort scene | mvs-select --depth-range 1,3 | mvs-patchmatch | mvs-geomrefine | mvs-filter >out.mvs
    py '
        depth = np.array([raster(view, "depth") for view in views("out.mvs")])
        assert 1 <= depth[depth > 0].min() and depth.max() <= 3.001 and (abs(depth - 2) < 0.3).mean() > 0.35'
}
