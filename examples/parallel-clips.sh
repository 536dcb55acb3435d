#!/bin/bash
# Usage: parallel-clips.sh VIDEOS RESULTS [PARALLEL-OPTION...]
#
# Segments each file in the folder VIDEOS, one job for each, into RESULTS/NAME/00000.png and so on.
# Run it again, with the same files, to finish what failed or was killed.
set -euo pipefail
VIDEOS=$(realpath -- "${1:?name a folder of videos}")
results=${2:?name a folder for the results}
shift 2
export VIDEOS

segment() {
    set -o pipefail
    vseg-pool --threads 1 "$VIDEOS/$1" | vseg-ensemble --threads 1 | vseg-export --threads 1 -o "./$1"
}
export -f segment

mkdir -p -- "$results"
cd -- "$results"
find -L "$VIDEOS" -maxdepth 1 -type f -not -name '.*' -printf '%f\0' | sort -z >.names.new
# The job log knows a job by its number, so it holds only for the same list.
cmp -s .names .names.new || rm -f .log
mv .names.new .names
PARALLEL_SHELL=bash parallel --null --joblog .log --resume-failed "$@" segment :::: .names
