# A short run through all the threaded code of the vseg-* tools, for ThreadSanitizer above all.
load video

@test "four threads segment and learn as one does" {
    clip a --width 64 --height 40 --frames 27 && clip b --width 64 --height 40 --seed 1
    clip c --width 64 --height 40 --seed 2
    for threads in 4 1; do
        export OMP_NUM_THREADS=$threads
        mkdir $threads && cd $threads
        for name in a b c; do
            segment --layout sbs --add truth=../$name/gt ../$name/sbs.y4m >$name.vseg
        done
        vseg-export a.vseg -o labels
        vseg-export b.vseg --format cues -o cues
        vseg-export b.vseg --format overlay -o b.y4m
        vseg-eval --members ../b/gt b.vseg ../c/gt c.vseg -o scores
        vseg-learn --rounds 1 --folds 3 --span pair ../a/gt a.vseg ../b/gt b.vseg ../c/gt c.vseg \
            -o model.json >folds
        cd ..
    done
    diff -r 1 4
}
