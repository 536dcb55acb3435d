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

@test "a room with a blank wall has few false points" {
    scene scene --kind room --views 8 --size 320x240
    reconstruct scene >cloud.ply
    holds "$(score accuracy coarse scene --cloud cloud.ply) > 0.85"
    holds "$(score completeness coarse scene --cloud cloud.ply) > 0.3"
}
