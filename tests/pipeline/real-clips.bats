# With DATA: the published figures of two benchmarks, true flow, and real clips.
load video

needs_folder() {
    [[ $DATA && -d $DATA/$1 ]] || skip "there is no DATA/$1"
}

@test "vseg-eval gives VSB100's published figures" {
    needs_folder metric-checks/vsb100
    vpy "
        import json, subprocess
        source = Path('$DATA/metric-checks/vsb100')
        for line in (source / 'expected.txt').read_text().splitlines()[1:]:
            name, *published = line.split()
            for path in (source / name).glob('*[0-9e].png'):
                frame, who = path.stem.split('-')
                link = Path(name, 'result' if who == 'machine' else 'gt/' + who, frame + '.png')
                link.parent.mkdir(parents=True, exist_ok=True)
                link.symlink_to(path)
            printed = subprocess.check_output(['vseg-eval', '--json', name + '/gt', name + '/result'])
            row = json.loads(printed)['clips'][0]
            for i, key in enumerate(m + part for m in ['bpr', 'vpr'] for part in ['_recall', '_precision', '']):
                error = abs(row[key] - float(published[i]))
                assert error < (1e-3 if i < 3 else 1e-5), (name, key, error)"
}

@test "vseg-eval gives BSDS500's published figures" {
    needs_folder metric-checks/bsds
    vpy "
        import json, subprocess
        source = Path('$DATA/metric-checks/bsds')
        images = [path.name for path in source.glob('[0-9]*')]
        for path in source.glob('[0-9]*/*[0-9].png'):
            link = Path(path.parent.name, 'gt' if 'human' in path.name else '', path.stem, '0.png')
            link.parent.mkdir(parents=True)
            link.symlink_to(path)
        for level, *published in np.loadtxt(source / 'expected/eval_bdry_thr.txt'):
            pairs = [f'{image}/{part}' for image in images for part in ['gt', f'level{level:.0f}']]
            row = json.loads(subprocess.check_output(['vseg-eval', '--json', *pairs]))['pooled'][0]
            errors = np.abs([row['bpr_recall'], row['bpr_precision'], row['bpr']] - np.array(published))
            assert errors.max() < 1e-3, (level, errors)"
}

@test "the flow is at least as accurate as OpenCV's DIS with its medium preset" {
    needs_folder flow/venus
    for pair in rubberwhale:0.223 venus:0.391; do
        read -r error _ < <(flow-error "$DATA/flow/${pair%:*}"/{frame0.png,frame1.png,flow.flo})
        holds "$error <= ${pair#*:}"
    done
}

@test "real and composed clips keep their scores" {
    needs_folder video/davis-dog && needs_folder video/composed-01-still
    for name in davis-dog davis-camel composed-01-still composed-02-flat composed-07-camouflage; do
        holds "$(segment "$DATA/video/$name"/*.mp4 | hm "$DATA/video/$name/gt") > 0.75"
    done
}
