# Each fault gives exit 1 and one line that names the cause, and harms no earlier output.
load mvs

setup_file() {
    share_stages --size 96x72
}

# spares WORDS COMMAND...: refuses, and leaves the file `out` as it was, and nothing beside it.
spares() {
    mkdir -p results && echo earlier >results/out
    refuses "$@" -o results/out
    [[ $(<results/out) == earlier && $(ls -A results) == out ]]
}

small() {
    (if [[ ! $SANITIZED ]]; then ulimit -v 500000; fi && timeout 20 "$@" --threads 2)
}

flip_byte() {
    py 'data = bytearray(open(sys.argv[1], "rb").read()); data[eval(sys.argv[2])] ^= 4; sys.stdout.buffer.write(data)' "$@"
}

@test "a stream that is cut anywhere is refused, from a file or a pipe" {
    size=$(stat -c %s "$SHARED/filter.mvs")
    RANDOM=1
    for cut in 0 1 9 $((size - 1)) $(for _ in {1..8}; do echo $(((RANDOM * 32768 + RANDOM) % size)); done); do
        head -c "$cut" "$SHARED/filter.mvs" >cut.mvs
        spares 'cut.mvs: the stream (ends|is empty)' mvs-fuse cut.mvs
        spares 'standard input: the stream (ends|is empty)' mvs-filter < <(cat cut.mvs)
    done
}

@test "a missing shard is named" {
    for shard in 1 3; do mvs-patchmatch --shard $shard/3 "$SHARED/select.mvs"; done >shards.mvs
    spares 'missing \(0002.jpg, 0003.jpg\)' mvs-geomrefine shards.mvs
}

@test "two different records for a view are refused" {
    mvs-patchmatch --seed 1 --view 0001.jpg "$SHARED/select.mvs" >other.mvs
    spares 'other.mvs: view 0001.jpg has two different records' mvs-geomrefine "$SHARED/patchmatch.mvs" other.mvs
}

@test "two scenes are not mixed, though their names and cameras agree" {
    scene other --size 96x72 --noise 3
    mvs-undistort other >other.mvs
    spares 'two scenes are mixed' mvs-select "$SHARED/undistort.mvs" other.mvs
}

@test "a skipped stage is named" {
    spares 'not been through mvs-select' mvs-patchmatch "$SHARED/undistort.mvs"
    spares 'not been through mvs-patchmatch' mvs-filter "$SHARED/select.mvs"
    spares 'not been through mvs-filter' mvs-fuse "$SHARED/geomrefine.mvs"
    spares 'not a stereopipe stream' mvs-select "$SHARED/cloud.ply"
}

@test "a damaged pose or raster is noticed" {
    flip_byte "$SHARED/filter.mvs" 'data.index(b"translation") + 17' >pose.mvs
    spares 'pose.mvs: a record is damaged' mvs-fuse pose.mvs
    flip_byte "$SHARED/filter.mvs" 'data.index(b"depth\xc5") + 9000' >raster.mvs
    spares "raster.mvs: view 0000.jpg: 'depth': damaged" mvs-fuse raster.mvs
    spares damaged stereopipe-info --check raster.mvs
}

@test "damage to a view's own rasters is noticed, whatever its sources need" {
    for key in image depth normal visibility confidence; do
        py 'def damaged(tiff): return tiff[:999] + bytes([tiff[999] ^ 4]) + tiff[1000:]
        emit({**r, sys.argv[1]: damaged(r[sys.argv[1]])} if r.get("index") == 0 else r
             for r in records(S + "patchmatch.mvs"))' $key >raster.mvs
        for tool in mvs-geomrefine mvs-filter; do
            spares "view 0000.jpg: '$key': damaged" $tool --view 0000.jpg raster.mvs
            spares "view 0000.jpg: '$key': damaged" $tool --view 0000.jpg --without geometric raster.mvs
        done
    done
}

@test "a newer format is refused" {
    py 'emit({**r, "version": 2} for r in records(S + "select.mvs"))' >new.mvs
    spares 'format version 2.*upgrade' mvs-patchmatch new.mvs
}

@test "without a GPU the CPU takes over, unless a GPU was asked for" {
    spares '--device cuda: .*(no NVIDIA driver|no CUDA)' mvs-patchmatch --device cuda "$SHARED/select.mvs"
    mvs-patchmatch "$SHARED/select.mvs" 2>remarks | cmp - "$SHARED/patchmatch.mvs"
    [[ $(<remarks) == 'mvs-patchmatch: using the CPU ('*'): '?* && $(wc -l <remarks) == 1 ]]
}

@test "a full disk is an error" {
    refuses 'No space left' mvs-undistort "$SHARED/scene" -o /dev/full
    refuses 'No space left' mvs-patchmatch "$SHARED/select.mvs" -o /dev/full
    refuses 'No space left' mvs-fuse "$SHARED/filter.mvs" -o /dev/full
    spares 'No space left' mvs-fuse "$SHARED/filter.mvs" --vis /dev/full
    refuses 'No space left' stereopipe-info "$SHARED/filter.mvs" -o /dev/full
    limited() { (ulimit -f 20 && "$@"); }
    spares 'results/out: File too large' limited mvs-filter "$SHARED/geomrefine.mvs"
    spares 'temporary file.*File too large' limited mvs-filter <(cat "$SHARED/geomrefine.mvs")
    spares 'results/out: File too large' limited mvs-fuse "$SHARED/filter.mvs"
    refuses 'temporary file.*File too large' limited mvs-fuse "$SHARED/filter.mvs" -o /dev/null
    refuses 'maps/depth/0000.tif.*File too large' limited mvs-export "$SHARED/filter.mvs" -o maps
    [[ -z $(find maps -type f) ]]
}

@test "a killed tool leaves no file, and the next one fails" {
    mkdir results temporary
    mkfifo input
    TMPDIR=temporary mvs-geomrefine input -o results/out 3>&- &
    exec 8>input
    cat "$SHARED/patchmatch.mvs" "$SHARED/patchmatch.mvs" >&8
    kill -9 $! && wait $! || true
    [[ -z $(find results temporary -type f -not -name '.stereopipe-*.part') ]]
    [[ $(stat -f -c %T results) =~ nfs|fuse|overlay || -z $(ls -A results) ]]
    dying() { head -c 50000 "$SHARED/geomrefine.mvs" && kill -9 "$BASHPID"; }
    spares 'ends in the middle' mvs-filter <(dying)
}

@test "an input is never the output" {
    cp -r "$SHARED"/{scene,select.mvs} .
    ln -s select.mvs link.mvs
    refuses 'both an input and the output' mvs-patchmatch select.mvs -o link.mvs
    # shellcheck disable=SC2094 # that is the fault
    refuses 'both an input and the output' mvs-patchmatch -o select.mvs <select.mvs
    refuses 'both an input and the output' mvs-fuse select.mvs --vis select.mvs
    refuses 'both an input and the output' mvs-undistort scene -o scene/images/0001.jpg
    refuses 'both an input and the output' mvs-undistort scene -o scene/sparse/images.txt
    cmp select.mvs "$SHARED/select.mvs"
    diff -r scene "$SHARED/scene"
}

@test "a closed pipe ends a tool quietly" {
    mkfifo pipe
    head -c 0 pipe 3>&- &
    exec 8>pipe
    wait $!
    for command in 'mvs-undistort scene' 'mvs-patchmatch --device cpu select.mvs' 'mvs-fuse filter.mvs'; do
        run -141 bash -c "cd '$SHARED' && exec $command >&8"
        [[ -z $output ]]
    done
}

@test "no name leads outside the output folder" {
    for name in ../escaped.jpg a/../../../escaped.jpg "$PWD/escaped.jpg"; do
        py 'r = records(S + "filter.mvs"); r[0]["names"][1] = r[2]["name"] = sys.argv[1]; emit(r)' "$name" >named.mvs
        for format in tiff preview colmap; do
            refuses 'leads outside the output folder' mvs-export --format $format -o deep/out named.mvs
        done
    done
    [[ -z $(find . -name 'escaped*') && ! -e deep ]]
}

@test "absurd models are refused at once, in little memory" {
    broken() {
        rm -rf scene && cp -r "$SHARED/scene" .
        sed -i -E "$2" "scene/sparse/$1.txt"
        spares "$1.txt, line [0-9]+: .*$3" small mvs-undistort scene
    }
    broken images '3s/^2 [^ ]+/2 nan/' 'holds no rotation'
    broken images '3s/[^ ]+ 2 0001.jpg/inf 2 0001.jpg/' 'no finite position'
    broken images '3s/ 2 0001.jpg/ 99 0001.jpg/' 'which the model lacks'
    broken images 's/0001.jpg/0000.jpg/' 'listed twice'
    broken cameras '2s/72 [^ ]+/72 0/' 'focal length of 0'
    broken cameras '2s/96 72/2000000000 2000000000/' megapixels
    broken cameras '2s/PINHOLE/KEYHOLE/' KEYHOLE
    broken cameras '2s/\./,/' 'not a number'
    broken points3D '1s/^1 [^ ]+/1 nan/' 'no finite position'
    mvs-export --format colmap -o binary "$SHARED/undistort.mvs"
    printf '\377\377\377\377\377\377\377\177' | dd of=binary/sparse/images.bin conv=notrunc status=none
    spares 'images.bin: .* cannot fit' small mvs-undistort binary
}

@test "absurd streams are refused at once, in little memory" {
    broken() {
        py "r = records(S + 'select.mvs'); r[1].update($1); emit(r)" >bad.mvs
        spares "bad.mvs: .*$2" small mvs-patchmatch bad.mvs
    }
    broken 'translation=[0, np.nan, 0]' translation
    broken 'intrinsics=[0, 0, 1, 1]' 'focal length'
    broken 'width=10**9' width
    broken 'width=19000, height=19000' 'but the camera is'
    broken 'sources=[77]' sources
    broken 'mine=eval("[" * 50 + "]" * 50)' nested
    printf '\x81\xa1a\xdd\xff\xff\xff\xff' >bad.mvs
    spares 'over 64 MB' small mvs-patchmatch bad.mvs
}

@test "all the faulty images are named before anything is written" {
    cp -r "$SHARED/scene" .
    scene other --size 90x72
    : >scene/images/0000.jpg
    truncate -s 1500 scene/images/0001.jpg
    cp other/images/0002.jpg scene/images
    rm scene/images/0004.jpg
    refuses '0000.jpg: the file is empty.*0001.jpg.*cut short.*0002.jpg is 90x72.*0004.jpg: No such' mvs-undistort scene
    [[ -z $output ]]
}

@test "an empty result is a failure that gives its cause" {
    scene one --views 1
    spares 'at least two views' mvs-select <(mvs-undistort one)
    py 'r = records(S + "undistort.mvs"); emit([r[0], *({**v, "translation": [0, 0, 0]} for v in r[1:])])' >still.mvs
    spares 'no parallax' mvs-select still.mvs
    spares 'outside the bounding box' mvs-fuse --bounding-box 90,90,90,91,91,91 "$SHARED/filter.mvs"
    mkdir masks
    py 'for p in photos(S + "scene"): Image.new("L", p.size).save(f"masks/{p.name}.png")'
    spares 'masked' mvs-fuse <(mvs-undistort -q --masks masks "$SHARED/scene" | dense)
}

@test "on a terminal, tools show progress and neither read nor write a stream" {
    on_terminal() { py 'import os, pty; sys.exit(os.waitstatus_to_exitcode(pty.spawn(["bash", "-c", sys.argv[1]])))' "$1" </dev/null; }
    run -1 on_terminal "mvs-undistort '$SHARED/scene'"
    [[ $output == *'the output is binary'* ]]
    run -1 on_terminal 'mvs-select >out'
    [[ $output == *'it is a terminal'* ]]
    scene long --views 20
    mvs-undistort long | mvs-select >long.mvs
    # A reader that waits holds the tool up for long enough to estimate the rest.
    run -0 on_terminal 'mvs-patchmatch --threads 1 long.mvs | { sleep 1; cat >out; }'
    [[ $output =~ mvs-patchmatch:\ [0-9]+/20\ views,\ 0:0[0-9:]+\ left && $output == *'20 views in'* ]]
}
