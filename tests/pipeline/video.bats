# Segmenting video: its quality on generated clips, long and large footage, and the options.
load video

setup_file() {
    share_clip
}

@test "each kind of clip is segmented, and without motion it takes depth" {
    for kind in plain still flat camouflage; do
        clip $kind --kind $kind --seed 7 --width 320 --height 180 --frames 11
        holds "$(segment $kind/sbs.y4m | hm $kind/gt) > 0.75"
    done
    holds "$(segment --no-depth still/sbs.y4m | hm still/gt) < 0.5"
}

@test "labels carry across windows, and are new after a cut" {
    clip first --frames 51 && clip second --seed 5 --kind camouflage
    { cat first/sbs.y4m && tail -n +2 second/sbs.y4m; } | segment >both.vseg
    vseg-export both.vseg -o labels
    holds "$(hm first/gt labels) > 0.7"
    vpy "
        assert [r['index'] for r in records('both.vseg', 'frame') if r['cut']] == [0, 51]
        labels = maps('labels')
        assert labels.shape == (57, 108, 192) and labels.min() == 1
        assert not set(labels[:51].flat) & set(labels[51:].flat)"
}

@test "output starts before the input ends" {
    clip clip --frames 40 --width 96 --height 54
    # shellcheck disable=SC2094 # it waits for the other end of the pipe
    { cat clip/sbs.y4m && wait_until test -e labels/00010.png; } | segment --threads 2 |
        vseg-export -o labels
    [[ -s labels/00039.png ]]
}

@test "a clip ten times as long needs no more memory" {
    needs_plain_build
    for frames in 50 500; do
        clip $frames --frames $frames --width 128 --height 72
        pool[frames]=$(peak_kb vseg-pool -q --threads 1 $frames/sbs.y4m -o $frames.vseg)
        ensemble[frames]=$(peak_kb vseg-ensemble $frames.vseg)
    done
    holds "${pool[500]} < 1.15 * ${pool[50]} && ${ensemble[500]} < 1.15 * ${ensemble[50]} + 1000"
}

@test "a large clip is computed small, and its labels follow the full picture's edges" {
    clip clip --width 960 --height 540
    segment --kilopixels 33 clip/sbs.y4m >small.vseg
    vseg-export small.vseg -o labels
    vpy "
        for index in 0, 5:
            small = raster(records('small.vseg', 'frame')[index], 'labels')
            assert small.shape == (136, 242)
            blocky = Image.fromarray(small).resize((960, 540), Image.NEAREST)
            write_map(f'blocky/{index}.png', np.array(blocky))"
    holds "$(hm clip/gt labels) > 0.75 && $(hm clip/gt labels) > $(hm clip/gt blocky)"
    [[ $(hm clip/gt labels) == "$(hm clip/gt small.vseg)" ]]
}

@test "one frame is segmented by depth, and an empty or blank scene is one segment" {
    clip one --frames 1 --width 320 --height 180
    holds "$(segment one/sbs.y4m | hm one/gt) > 0.7"
    clip empty --fish 0 --width 320 --height 180
    segment empty/sbs.y4m | vseg-export -o empty/labels
    vpy "
        for width, height in (64, 48), (2, 1), (1, 90):
            for index in range(3):
                write_map(f'blank{width}/{index}.png', np.zeros((height, width), np.uint8))"
    for blank in blank*; do segment "$blank" "$blank" | vseg-export -o "$blank/labels"; done
    vpy "
        for folder in 'empty', 'blank64', 'blank2', 'blank1':
            assert (maps(folder + '/labels') == 1).all(), folder"
}

@test "--segments, --alpha, --beta, --threshold and --fixed are obeyed" {
    for count in 1 2 7 40; do
        vseg-ensemble --segments $count "$SHARED/pool.vseg" | vseg-export -o $count
    done
    vseg-ensemble --alpha 1 --beta motion=2.5 --threshold 0.05 "$SHARED/pool.vseg" -o set.vseg
    vseg-ensemble --alpha 0,0,0,0,0,0,0,0,1 --beta 50 "$SHARED/pool.vseg" | vseg-export -o alone
    vseg-export --member subject "$SHARED/pool.vseg" -o subject
    vseg-ensemble --fixed "$SHARED/pool.vseg" -o fixed.vseg
    vpy "
        import json
        for count in 1, 2, 7, 40:
            assert len(np.unique(maps(str(count)))) == count, count
        frame = records('set.vseg', 'frame')[0]
        assert frame['alpha'] == [1] * 9 and frame['beta'][2] == 2.5
        assert raster(frame, 'labels').max() > 5
        assert np.mean((maps('alone') > 1) == (maps('subject') > 1)) > 0.98
        model = json.load(open('$ROOT/src/common/vseg/learn/default-model.json'))
        fixed = records('fixed.vseg', 'frame')[0]['beta']
        assert np.allclose(np.log(fixed), model['fixed'][9:12])
        assert fixed != records(S + 'result.vseg', 'frame')[0]['beta']"
    run -2 vseg-ensemble --beta 1,2 "$SHARED/pool.vseg"
    run -2 vseg-ensemble --alpha tubes=-1 "$SHARED/pool.vseg"
    refuses "no 'tubs' to weigh" vseg-ensemble --alpha tubs=1 "$SHARED/pool.vseg" -o out
    refuses 'every member the weight 0' vseg-ensemble --alpha 0 "$SHARED/pool.vseg" -o out
}

@test "the paper's preset travels in the stream" {
    segment --preset paper "$SHARED/clip/sbs.y4m" >paper.vseg
    vseg-export paper.vseg -o labels
    vpy "
        members = raster(records('paper.vseg', 'frame')[0], 'members')
        assert members[:6].all() and not members[6:].any()
        assert len(np.unique(maps('labels'))) == 9"
}

@test "masks from outside, with unlabelled pixels and frames, join the pool" {
    clip clip --kind still
    segment clip/sbs.y4m | vseg-export -o known
    vpy "
        for index, labels in enumerate(maps('known')):
            write_map(f'net masks/mask_{index}.PNG', labels * (labels != labels[0, 0]))"
    holds "$(segment --no-depth clip/sbs.y4m | hm clip/gt) < 0.5"
    holds "$(segment --no-depth --add 'net=net masks' clip/sbs.y4m | hm clip/gt) > 0.85"
    vseg-pool -q --add net=clip/gt clip/sbs.y4m | vseg-export --member net -o back
    vpy "assert (maps('back')[::5] == maps('clip/gt')).all() and not maps('back')[1:5].any()"
}

@test "a black and white mask is an object for the pool, and gets a warning as truth" {
    vpy "write_map('masks/0.png', np.uint8(255 * (maps(S + 'clip/gt')[0] > 0)))"
    vseg-pool -q --add net=masks "$SHARED/clip/sbs.y4m" | vseg-export --member net -o back
    vpy "assert (maps('back')[0] == maps('masks')[0] // 255).all()"
    run -0 vseg-eval masks "$SHARED/result.vseg"
    [[ $output == *'0.png is black and white, and white is void'* ]]
}

@test "the overlay is a video of the left view, and the cues tell near from far" {
    needs ffprobe
    for ending in mp4 mkv y4m; do
        vseg-export --format overlay "$SHARED/result.vseg" -o "it's %d.$ending"
        [[ $(ffprobe -v error -count_frames -show_entries stream=width,height,nb_read_frames \
            -of csv=p=0 "it's %d.$ending") == 192,108,6 ]]
    done
    vseg-export --format overlay "$SHARED/result.vseg" | cmp - "it's %d.y4m"
    vseg-export --format cues "$SHARED/pool.vseg" -o cues
    vpy "
        depth, truth = tifffile.imread('cues/values/00000.tif')[..., 5], maps(S + 'clip/gt')[0]
        found = [np.median(depth[truth == fish]) for fish in range(3)]
        assert found[0] + 1 < found[1] < found[2] - 0.8, found
        assert all(len(maps('cues/' + cue)) == 6 for cue in ['colour', 'depth', 'motion'])"
}

@test "vseg-eval takes several annotators and clips, and scores each member" {
    mkdir -p 'two "people"' && cp -r "$SHARED/clip/gt" 'two "people"/a'
    vpy "write_map('two \"people\"/b/5.png', np.zeros((108, 192), np.uint8))"
    vseg-eval --json --members 'two "people"' "$SHARED/result.vseg" "$SHARED/clip/gt" \
        "$SHARED/result.vseg" -o scores.json
    vpy "
        import json
        scores = json.load(open('scores.json'))
        two, one = [row for row in scores['clips'] if row['method'] == 'result']
        assert len(scores['clips']) == 20 and two['clip'] == 'two \"people\"'
        assert two['bpr'] == one['bpr'] and two['vpr_recall'] < one['vpr_recall']
        assert abs(scores['mean'][0]['hm'] - (one['hm'] + two['hm']) / 2) < 1e-6"
}

@test "cat joins clips, and a user's keys and records pass through" {
    vpy "
        items = [dict(r, mine=7) for r in records(S + 'pool.vseg')]
        write_records('marked.vseg', items[:3] + [{'type': 'note', 'version': 1}] + items[3:])"
    cat marked.vseg "$SHARED/pool.vseg" | vseg-ensemble -o out.vseg
    vseg-ensemble marked.vseg | cat - "$SHARED/result.vseg" | cmp - out.vseg
    vpy "
        assert sum(r.get('mine') == 7 for r in records('out.vseg')) == 14
        assert len(records('out.vseg', 'note')) == 1"
}

@test "each instruction set segments as well" {
    for isa in scalar simd4; do
        vseg-pool -q --isa $isa "$SHARED/clip/sbs.y4m" | vseg-ensemble --isa $isa >$isa.vseg
        holds "$(hm "$SHARED/clip/gt" $isa.vseg) > $(hm "$SHARED/clip/gt" "$SHARED/result.vseg") - 0.05"
    done
}

@test "the samples of the formats are read" {
    stereopipe-info --check "$ROOT/formats/samples/clip.vseg" | grep -c 'labels:' | grep -x 2
    vseg-ensemble --model "$ROOT/formats/samples/model.json" "$ROOT/formats/samples/clip.vseg" |
        vseg-export -o labels
    [[ -s labels/00001.png ]]
}

@test "GNU parallel across clips gives each one's labels, and resumes" {
    mkdir videos
    # shellcheck disable=SC2016 # a name that a shell must not expand
    names=('a b.y4m' "it's \$(touch x).y4m" '-o {}.y4m')
    for name in "${names[@]}"; do cp "$SHARED/clip/sbs.y4m" "videos/$name"; done
    truncate -s 200000 "videos/${names[1]}"
    run -1 "$ROOT/examples/parallel-clips.sh" videos results
    touch -d 2001-01-01 "results/${names[0]}/00000.png"
    cp "$SHARED/clip/sbs.y4m" "videos/${names[1]}"
    "$ROOT/examples/parallel-clips.sh" videos results
    vseg-export "$SHARED/result.vseg" -o expected
    for name in "${names[@]}"; do diff -r expected "results/$name"; done
    [[ $(date -r "results/${names[0]}/00000.png" +%Y) == 2001 && ! -e results/x ]]
}
