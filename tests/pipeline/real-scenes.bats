# Real scenes, from `make test DATA=folder`.
load mvs

@test "real scenes score about the same without their sparse points" {
    needs_data plaza && needs_plain_build
    for name in motorcycle terrains plaza; do
        mkdir $name
        cp "$DATA/mvs/$name"/sparse/{cameras,images}.txt $name
        reconstruct "$DATA/mvs/$name" --max-size 640 >with.ply
        reconstruct $name "$DATA/mvs/$name/images" --max-size 640 >without.ply
        with=$(score f1 coarse "$DATA/mvs/$name" --cloud with.ply)
        holds "$with > 0.5 && $(score f1 coarse "$DATA/mvs/$name" --cloud without.ply) > $with - 0.02"
    done
}

@test "internet photographs without sparse points get depths" {
    needs_data sacre-coeur && needs_plain_build
    mvs-undistort "$DATA/mvs/sacre-coeur" --max-size 640 | dense >out.mvs
    py 'assert np.median([(raster(view, "depth") > 0).mean() for view in views("out.mvs")]) > 0.06'
}
