# What the tests of the mvs-* tools share. Each test runs in an empty folder of its own.
# shellcheck disable=SC2154 # bats sets $status and $stderr
bats_require_minimum_version 1.5.0

ROOT=$(realpath "$BATS_TEST_DIRNAME/../..")
export SHARED=$BATS_FILE_TMPDIR CUDA_VISIBLE_DEVICES=

setup() {
    set -o pipefail
    cd "$BATS_TEST_TMPDIR" || return
}

# scene FOLDER [OPTION...]: a small one, which the options may change.
scene() {
    local size=(--size 200x150)
    [[ " $* " != *" --size "* ]] || size=()
    make-scene --views 5 --seed 3 "${size[@]}" "$@"
}

# The stages between mvs-undistort and mvs-fuse.
dense() {
    mvs-select | mvs-patchmatch | mvs-geomrefine | mvs-filter
}

reconstruct() {
    mvs-undistort -q "$@" | dense | mvs-fuse
}

# Leaves in $SHARED a scene, each stage's output, and cloud.ply.
share_stages() {
    local previous=$SHARED/scene stage
    scene "$previous" "$@"
    for stage in undistort select patchmatch geomrefine filter; do
        "mvs-$stage" "$previous" -o "$SHARED/$stage.mvs"
        previous=$SHARED/$stage.mvs
    done
    mvs-fuse "$previous" -o "$SHARED/cloud.ply"
}

# Runs Python statements, with all of projects.py and the shared folder S at hand.
py() {
    PYTHONPATH=$ROOT/tests/pipeline /usr/bin/python3 -B -c \
        "from projects import *; S = '$SHARED/'"$'\n'"if True:"$'\n'"        ${1#$'\n        '}" "${@:2}"
}

# score KEY fine|coarse SCENE ARGUMENT...: one of mvs-eval's figures.
score() {
    local place=1
    [[ $2 == fine ]] || place=2
    mvs-eval "${@:3}" | sed -E "s/.*\"$1\": \[([^,]*), ([^]]*)\].*/\\$place/"
}

# holds CONDITION: in awk's arithmetic.
holds() {
    awk "BEGIN { exit !($1) }" || { echo "false: $1" && false; }
}

# refuses WORDS COMMAND...: it exits with 1 and one line, which matches the words, beside any
# remark on the device.
refuses() {
    run --separate-stderr "${@:2}"
    [[ $status == 1 && $(grep -cv ': using the CPU' <<<"$stderr") == 1 && $stderr =~ $1 ]] ||
        { echo "${*:2}: exit $status, expected 1 and '$1' in: $stderr" && false; }
}

peak_kb() {
    /usr/bin/time -f %M -o peak "$@" >/dev/null && cat peak
}

needs() {
    command -v "$1" >/dev/null || skip "$1 is not installed"
}

needs_plain_build() {
    [[ ! $SANITIZED ]] || skip "sanitizers change what this tests"
}

needs_data() {
    [[ $DATA && -d $DATA/mvs/$1 ]] || skip "there is no DATA/mvs/$1"
}

# wait_until COMMAND...
wait_until() {
    for _ in {1..1200}; do
        if "$@"; then return; fi
        sleep 0.05
    done
    false
}
