#!/bin/bash
# Usage: parallel-hosts.sh SELECTED WORK SHARDS --sshlogin HOST,... [PARALLEL-OPTION...] > cloud.ply
#
# Spreads SELECTED, the output of mvs-select, over machines that have stereopipe and rsync and
# share no disk. A worker is sent only a shard's views and their sources, and keeps nothing. Run it
# again to finish what failed or was killed.
set -euo pipefail
selected=$(realpath -- "${1:?name the output of mvs-select}")
shards=${3:?give the number of shards}
work=${2:?name a folder to work in}/$(cksum <"$selected" | tr ' ' -)-$shards
shift 3

mkdir -p -- "$work"
cd -- "$work"
ln -sf -- "$selected" select-all.mvs
seq "$shards" >numbers

previous=select
for stage in patchmatch geomrefine filter; do
    parallel --joblog "$stage-pick.log" --resume-failed \
        "mvs-pick --shard {}/$shards -o $stage-{}.in $previous-*.mvs" :::: numbers
    parallel --joblog "$stage.log" --resume-failed --jobs 1 --workdir ... "$@" \
        --transferfile "$stage-{}.in" --return "$stage-{}.mvs" --cleanup \
        "mvs-$stage --shard {}/$shards -o $stage-{}.mvs $stage-{}.in" :::: numbers
    previous=$stage
done
mvs-fuse filter-*.mvs
