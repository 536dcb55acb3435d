# Scenes on which dense stereo is known to go wrong.
load mvs

@test "a thin pole against the sky has few sky-coloured points, and faint ground survives" {
    scene scene --kind pole --views 6 --size 400x300 --noise 2
    reconstruct scene >cloud.ply
    py '
        x, y, z = positions("cloud.ply").T
        sky, on_pole = (cloud("cloud.ply")["blue"] > 190) & (z > 0.1), (np.hypot(x, y) < 0.1) & (z > 0.1)
        print(sky.sum(), on_pole.sum(), (abs(z) < 0.1).sum())
        assert on_pole.sum() > 500 and sky.sum() < 0.5 * on_pole.sum()
        assert (abs(z) < 0.1).sum() > 0.5 * 400 * 130'
}

@test "chance matches in the open sky are dropped" {
    scene scene --kind pole --views 3 --size 400x300 --noise 1
    mvs-undistort scene | dense >filter.mvs
    py '
        strays = 0
        for view in views("filter.mvs"):
            sky = np.isinf(tifffile.imread("scene/gt/%04d.tif" % view["index"]))
            open_sky = np.lib.stride_tricks.sliding_window_view(sky, (25, 25)).all(axis=(2, 3))
            assert open_sky.mean() > 0.2
            strays += (raster(view, "depth")[12:-12, 12:-12][open_sky] > 0).sum()
        assert strays < 30, strays'
}

@test "a room with a blank wall has few false points" {
    scene scene --kind room --views 8 --size 320x240
    reconstruct scene >cloud.ply
    holds "$(score accuracy coarse scene --cloud cloud.ply) > 0.85"
    holds "$(score completeness coarse scene --cloud cloud.ply) > 0.3"
}
