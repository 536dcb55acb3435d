#!/bin/bash
# Usage: slurm.sh SELECTED WORK SHARDS [SBATCH-OPTION...]
#
# Submits an array job for each stage, and then one job that leaves WORK/cloud.ply. SELECTED, the
# output of mvs-select, and WORK, a new folder, must be on a disk that the nodes share.
set -euo pipefail
selected=$(realpath -- "${1:?name the output of mvs-select}")
work=${2:?name a folder to work in} shards=${3:?give the number of shards}
shift 3

mkdir -- "$work"
cd -- "$work"
ln -s -- "$selected" select-all.mvs

previous=select after=()
for stage in patchmatch geomrefine filter; do
    task=\$SLURM_ARRAY_TASK_ID
    job=$(sbatch --parsable --job-name="mvs-$stage" --array="1-$shards" "${after[@]}" "$@" \
        --wrap="mvs-$stage --shard $task/$shards -o $stage-$task.mvs $previous-*.mvs")
    previous=$stage after=(--dependency="afterok:${job%%;*}" --kill-on-invalid-dep=yes)
done
sbatch --job-name=mvs-fuse "${after[@]}" "$@" --wrap="mvs-fuse -o cloud.ply filter-*.mvs"
