# What the tests of the vseg-* tools share, beside mvs.bash.
load mvs

# clip FOLDER [OPTION...]: a small one, which the options may change.
clip() {
    local option defaults=()
    for option in --width=192 --height=108 --frames=6 --fish=2; do
        [[ " $* " == *" ${option%=*} "* ]] || defaults+=("$option")
    done
    make-clip "${defaults[@]}" "$@"
}

# Leaves in $SHARED a clip, pool.vseg and result.vseg.
share_clip() {
    clip "$SHARED/clip" "$@"
    vseg-pool -q "$SHARED/clip/sbs.y4m" -o "$SHARED/pool.vseg"
    vseg-ensemble "$SHARED/pool.vseg" -o "$SHARED/result.vseg"
}

segment() {
    vseg-pool -q "$@" | vseg-ensemble
}

# hm TRUTH [ARGUMENT...]: of one clip, or the mean of several.
hm() {
    vseg-eval "$@" | awk '$2 == "result" && $1 != "pooled" { hm = $6 } END { print hm }'
}

# recode FILTER ARGUMENT...: the shared clip through FFmpeg.
recode() {
    ffmpeg -nostdin -v error -y -i "$SHARED/clip/sbs.y4m" -vf "$1" "${@:2}"
}

# The halves of the shared clip, for FFmpeg.
export LEFT=crop=iw/2:ih:0:0 RIGHT=crop=iw/2:ih:iw/2:0
export EYES="split[a][b];[a]${LEFT}[l];[b]${RIGHT}[r]"

# Runs Python statements, with all of clips.py and the shared folder S at hand.
vpy() {
    PYTHONPATH=$ROOT/tests/pipeline /usr/bin/python3 -B -c \
        "from clips import *; S = '$SHARED/'"$'\n'"if True:"$'\n'"        ${1#$'\n        '}" "${@:2}"
}
