# The six promises of formats/stream.md.
load mvs

setup_file() {
    share_stages
}

@test "cat joins shards in any order, and the cloud is the same" {
    cp "$SHARED/select.mvs" joined.mvs
    for stage in patchmatch geomrefine filter; do
        for shard in 1 2 3; do
            "mvs-$stage" --shard $shard/3 joined.mvs >$shard.mvs
        done
        cat 3.mvs 1.mvs 2.mvs 1.mvs >joined.mvs
    done
    mvs-fuse <joined.mvs | cmp - "$SHARED/cloud.ply"
    mvs-fuse 2.mvs - 1.mvs <3.mvs | cmp - "$SHARED/cloud.ply"
}

@test "pipes, threads and the scene's place change no byte" {
    cp -r "$SHARED/scene" elsewhere
    for threads in 1 5; do
        export OMP_NUM_THREADS=$threads
        mvs-undistort elsewhere | dense | tee filter.mvs | mvs-fuse | cmp - "$SHARED/cloud.ply"
        cmp filter.mvs "$SHARED/filter.mvs"
    done
}

@test "a large view does not depend on what the one before left in memory" {
    scene large --kind plane --views 3 --size 900x700 --no-truth
    mvs-undistort large --preset fast | mvs-select >input.mvs
    for stage in patchmatch geomrefine filter; do
        "mvs-$stage" input.mvs -o all.mvs
        "mvs-$stage" input.mvs --view 0002.jpg -o alone.mvs
        py 'assert views("all.mvs")[2] == views("alone.mvs")[0]'
        mv all.mvs input.mvs
    done
}

@test "a cloud and its lists of views are the same by pipe and by file" {
    mvs-fuse "$SHARED/filter.mvs" --vis views.vis | cmp - "$SHARED/cloud.ply"
    mvs-fuse "$SHARED/filter.mvs" --vis - -o cloud.ply | cmp - views.vis
}

@test "more shards than views leave valid, empty streams" {
    for shard in {1..7}; do mvs-filter --shard "$shard/7" "$SHARED/geomrefine.mvs"; done |
        mvs-fuse | cmp - "$SHARED/cloud.ply"
}

@test "a stream that ends between records names its missing views, unless --partial" {
    py 'emit(records(S + "filter.mvs")[:-2])' >short.mvs
    for tool in mvs-select mvs-patchmatch mvs-geomrefine mvs-filter mvs-pick mvs-fuse mvs-export stereopipe-info; do
        refuses 'missing \(0003.jpg, 0004.jpg\)' $tool -o "$tool.out" short.mvs
        [[ ! -e $tool.out ]]
        $tool --partial -o "$tool.out" short.mvs
    done
    holds "$(score accuracy coarse "$SHARED/scene" --cloud mvs-fuse.out) > 0.7"
}

@test "memory and open files do not follow the number of views" {
    needs_plain_build
    declare -A peak
    for views in 20 200; do
        scene $views --kind street --views $views --size 96x72 --no-truth --points 100
        previous=$views
        for stage in undistort select patchmatch geomrefine filter fuse; do
            peak[$stage$views]=$(ulimit -n 16 && peak_kb "mvs-$stage" --threads 1 $previous -o $stage.out)
            previous=$stage.out
        done
    done
    for stage in undistort select patchmatch geomrefine filter fuse; do
        holds "${peak[${stage}200]} < 1.25 * ${peak[${stage}20]}" || { echo "in mvs-$stage" && false; }
    done
}

@test "sixty views that all overlap fuse in the memory of ten" {
    needs_plain_build
    for views in 10 60; do
        scene $views --kind plane --views $views
        mvs-undistort $views --depth $views/gt | mvs-select | mvs-filter >$views.mvs
    done
    holds "$(peak_kb mvs-fuse --threads 2 <60.mvs) < 1.25 * $(peak_kb mvs-fuse --threads 2 <10.mvs)"
}

@test "more input files than may be open at once are read" {
    for view in 0 1 2 3 4; do
        for copy in {1..10}; do
            [[ -e $view-1.mvs ]] || mvs-filter --view 000$view.jpg "$SHARED/geomrefine.mvs" >$view-1.mvs
            [[ -e $view-$copy.mvs ]] || cp $view-1.mvs "$view-$copy.mvs"
        done
    done
    (ulimit -n 20 && mvs-fuse --threads 2 ./*.mvs) | cmp - "$SHARED/cloud.ply"
}

@test "a file needs no temporary copy, and a pipe's copy goes to TMPDIR" {
    TMPDIR=absent mvs-patchmatch --view 0002.jpg "$SHARED/select.mvs" >/dev/null
    refuses 'temporary file in absent' env TMPDIR=absent mvs-patchmatch <(cat "$SHARED/select.mvs")
}

@test "temporary disk is given back while a tool runs" {
    scene street --kind street --views 40 --size 160x120 --points 50
    mvs-undistort street --depth street/gt | mvs-select >views.mvs
    mkfifo output
    TMPDIR=$PWD mvs-filter <(cat views.mvs) >output 3>&- &
    tool=$!
    exec 8<output
    head -c "$(stat -c %s views.mvs)" <&8 >/dev/null # the tool now waits, with a third to go
    read -r size blocks < <(find "/proc/$tool/fd" -lname "$PWD/stereopipe-*" -exec stat -Lc '%s %b' {} +)
    cat <&8 >/dev/null && wait $tool
    holds "$blocks > 0 && 512 * $blocks < 0.7 * $size"
}

@test "unknown keys and records pass through every stage" {
    py '
        stream = [{**r, "mine": {"list": [1, 2.5, None]}, "blob": b"\0\1"} for r in records(S + "undistort.mvs")]
        emit([*stream, {"type": "note", "version": 1, "text": "hello"}])' | dense >out.mvs
    py '
        assert [r["text"] for r in records("out.mvs") if r["type"] == "note"] == ["hello"]
        kept = [r for r in records("out.mvs") if r.get("mine") == {"list": [1, 2.5, None]} and r["blob"] == b"\0\1"]
        assert len(kept) == 6'
    mvs-fuse out.mvs | cmp - "$SHARED/cloud.ply"
}

@test "rasters pass on without being decoded" {
    py 'assert [v["image"] for v in views(S + "undistort.mvs")] == [v["image"] for v in views(S + "filter.mvs")]'
    py 'emit({**r, "image": b"not a TIFF"} for r in records(S + "undistort.mvs"))' | mvs-select >out.mvs
    py 'assert all(v["image"] == b"not a TIFF" and v["sources"] for v in views("out.mvs"))'
}

@test "rasters in any TIFF layout give the same cloud" {
    for layout in 'rowsperstrip=7' 'byteorder=">"' 'tile=(32, 48)' 'compression="zlib"' 'bigtiff=True'; do
        for ending in '' '\0'; do
            py '
        def rewritten(tiff):
            tifffile.imwrite(file := io.BytesIO(), tifffile.imread(io.BytesIO(tiff)), '"$layout"')
            return file.getvalue() + b"'"$ending"'"
        maps = ("image", "depth", "normal")
        emit({k: rewritten(v) if k in maps else v for k, v in r.items()} for r in records(S + "geomrefine.mvs"))' |
                mvs-filter | mvs-fuse | cmp - "$SHARED/cloud.ply"
        done
    done
}

@test "a preset travels in the stream" {
    mvs-undistort --preset fast "$SHARED/scene" | mvs-select | mvs-patchmatch >early.mvs
    py 'assert {v["preset"] for v in views("early.mvs")} == {"fast"}'
}

@test "stereopipe-info gives a table, names and JSON" {
    [[ $(stereopipe-info "$SHARED/filter.mvs") =~ mvs-view\ +4\ +filter\ +0004.jpg.*depth:200x150 ]]
    [[ $(stereopipe-info --names <"$SHARED/filter.mvs" | xargs) == "$(echo 000{0..4}.jpg)" ]]
    stereopipe-info --json --check "$SHARED/filter.mvs" >info.json
    py '
        told, view = json.load(open("info.json"))[3], views(S + "filter.mvs")[2]
        assert told["rotation"] == view["rotation"] and told["sources"] == view["sources"]
        assert told["depth"] == dict(width=200, height=150, channels=1, type="float32", bytes=len(view["depth"]))'
}

@test "the samples of the formats are read" {
    samples=$ROOT/formats/samples
    mvs-fuse "$samples/views.mvs" -o cloud.ply
    for model in colmap-text colmap-binary mvsnet nerfstudio; do
        mvs-undistort "$samples/$model" >$model.mvs
        py '
        ours, sample = views(sys.argv[1]), views(sys.argv[2])
        assert len(ours) == 2 and np.allclose(ours[1]["translation"], sample[1]["translation"])' $model.mvs "$samples/views.mvs"
    done
}
