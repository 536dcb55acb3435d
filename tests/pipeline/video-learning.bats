# vseg-learn, its models, and the Makefile that rebuilds the paper's tables.
load video

setup_file() {
    local seed=0 kind
    for kind in still flat plain; do
        clip "$SHARED/clips/$seed" --kind $kind --seed $seed --width 128 --height 72
        vseg-pool -q --layout sbs "$SHARED/clips/$seed/sbs.y4m" -o "$SHARED/$seed.vseg"
        seed=$((seed + 1))
    done
}

# learn CLIPS OPTION...: the clips are digits.
learn() {
    local i pairs=()
    for ((i = 0; i < ${#1}; i++)); do
        pairs+=("$SHARED/clips/${1:i:1}/gt" "$SHARED/${1:i:1}.vseg")
    done
    vseg-learn "${@:2}" "${pairs[@]}"
}

@test "a seed gives one model, which the ensemble uses" {
    learn 012 --rounds 2 --note 'my "clips"' -o model.json
    learn 012 --rounds 2 --note 'my "clips"' --threads 1 | cmp - model.json
    for other in --seed=1 --metric=bpr --search=samples; do
        [[ $(learn 012 --rounds 2 --note 'my "clips"' $other) != "$(<model.json)" ]]
    done
    learn 012 --rounds 2 --adapt beta -o beta.json
    { printf '\xef\xbb\xbf' && sed 's/$/\r/' model.json; } >windows.json
    vseg-ensemble --model model.json "$SHARED/0.vseg" -o 0.vseg
    vseg-ensemble --model windows.json "$SHARED/0.vseg" | cmp - 0.vseg
    for i in 0 1; do vseg-ensemble --model beta.json "$SHARED/$i.vseg" -o beta$i.vseg; done
    vpy "
        import json
        assert json.load(open('model.json'))['note'] == 'my \"clips\"'
        first, second = (records(f'beta{i}.vseg', 'frame')[0] for i in range(2))
        assert np.allclose(first['alpha'], second['alpha']) and first['beta'] != second['beta']"
}

@test "a clip with more labelled frames is cut into examples either way" {
    clip long --frames 31 --width 64 --height 40
    vseg-pool -q --layout sbs long/sbs.y4m -o long.vseg
    for span in window pair; do learn 0 --rounds 1 --span $span long/gt long.vseg -o $span.json; done
    run -1 cmp window.json pair.json
}

@test "learned weights serve two kinds of clip that want different results" {
    # In the flat clips the truth is four fish. In the others it is the subject alone.
    local pairs=() results=() kinds=(flat plain)
    for i in 0 1 2 3 4 5; do
        clip $i --kind "${kinds[i % 2]}" --fish 4 --seed $i --width 160 --height 90
        vseg-pool -q --layout sbs $i/sbs.y4m -o $i.vseg
        vseg-export --member subject $i.vseg -o subject
        ((i % 2 == 0)) || cp subject/0000[05].png $i/gt
        pairs+=("$i/gt" "$i.vseg") results+=("$i/gt" "$i.result")
    done
    mean_hm() {
        for i in 0 1 2 3 4 5; do vseg-ensemble --model model.json "$@" $i.vseg -o $i.result; done
        hm "${results[@]}"
    }
    for search in proxy samples; do
        vseg-learn --search $search "${pairs[@]}" -o model.json
        holds "$(mean_hm) > $(mean_hm --fixed) + 0.02"
    done
}

@test "the oracle is at least as good as the weights of the other folds" {
    learn 012 --folds 3 --rounds 2 --oracle >scores
    read -r _ fixed learned oracle < <(awk '$1 == "mean" { print $6 }' scores | xargs)
    holds "$fixed > 0.5 && $oracle > $fixed && $oracle > $learned"
}

@test "too few clips, other members, truth of the wrong size and a broken model are refused" {
    refuses 'too few clips.*2 sources.*from 1' learn 0
    refuses 'too few clips.*3 sources.*from 2' learn 011 --folds 3
    for i in 0 1; do
        vseg-pool -q --source film --add "net=$SHARED/clips/$i/gt" "$SHARED/clips/$i/sbs.y4m" -o $i.vseg
    done
    refuses 'too few clips' vseg-learn "$SHARED/clips/0/gt" 0.vseg "$SHARED/clips/1/gt" 1.vseg
    refuses 'different members' learn 2 "$SHARED/clips/0/gt" 0.vseg
    clip large
    refuses '00000.png is 192x108, but the left view is 128x72' learn 12 large/gt "$SHARED/0.vseg"
    learn 01 --rounds 1 -o model.json
    refuses 'member 10 is absent in the model and net' vseg-ensemble --model model.json 0.vseg -o out
    sed 's/"version": 1/"version": 2/' model.json >newer.json
    refuses 'newer.json.*format version 2' vseg-ensemble --model newer.json 0.vseg -o out
    sed 's/"fixed": \[/&1, /' model.json >long.json
    refuses "'fixed' must be a list of 13" vseg-ensemble --model long.json 0.vseg -o out
    refuses 'model.json.*input' vseg-ensemble --model model.json "$SHARED/0.vseg" -o model.json
}

@test "the example Makefile prints both tables, and then has nothing to do" {
    cp -r "$SHARED/clips" clips
    tables=(make -f "$ROOT/examples/video-tables.mk" CLIPS=clips 'LEARN=--rounds 1' 'POOL=-q')
    "${tables[@]}" -s -j2 >first
    for row in tubes subject 'equal weights' learned oracle 'no depth' 'fixed alpha' 'fixed beta' \
        'both fixed'; do
        grep -E "^\| $row( \| [01]\.[0-9]{4}){4} \|$" first
    done
    touch -r experiment/both.txt before
    "${tables[@]}" | cmp - first
    [[ ! experiment/both.txt -nt before ]]
}
