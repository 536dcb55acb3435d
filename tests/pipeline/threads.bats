# A short run through all the threaded code of the mvs-* tools, for ThreadSanitizer above all.
load mvs

@test "four threads give what one does" {
    scene scene --kind plane --size 320x240 --points 0 --lens SIMPLE_RADIAL,270,160,120,-0.05
    scene truth --kind plane --size 64x48
    for threads in 4 1; do
        export OMP_NUM_THREADS=$threads
        mvs-undistort scene --max-size 210 | dense >$threads.mvs
        mvs-fuse $threads.mvs -o $threads.ply
        mvs-export --original-grid -o $threads $threads.mvs
        mvs-export --format colmap -o $threads $threads.mvs
        mvs-eval truth --cloud $threads.ply -o $threads/score.json
    done
    cmp 1.mvs 4.mvs && cmp 1.ply 4.ply && diff -r 1 4
}
