#!/bin/bash
# Usage: [GPUS=N] parallel-views.sh SELECTED WORK [PARALLEL-OPTION...] > cloud.ply
#
# Runs one job for each view and stage of SELECTED, the output of mvs-select. With GPUS, each job
# slot has a GPU of its own. Run it again to finish what failed or was killed.
set -euo pipefail
selected=$(realpath -- "${1:?name the output of mvs-select}")
work=${2:?name a folder to work in}/$(cksum <"$selected" | tr ' ' -) # never another scene's
shift 2

mkdir -p -- "$work"/{patchmatch,geomrefine,filter}
cd -- "$work"
ln -sf -- "$selected" select.mvs
stereopipe-info --null select.mvs >names
mvs-pick --list select.mvs >needs # line 3 has the numbers of view 3 and its sources

share='--threads 1'
if [[ ${GPUS:-} ]]; then
    share="--device cuda:{= \$_ = slot() - 1 =}"
    set -- --jobs "$GPUS" "$@"
fi

inputs=select.mvs
for stage in patchmatch geomrefine filter; do
    parallel --null --joblog "$stage.log" --resume-failed "$@" \
        "mvs-$stage $share --quiet --view={} -o $stage/{#}.mvs $inputs" :::: names
    inputs="\$(sed -En '{#}s|[0-9]+|$stage/&.mvs|gp' needs)"
done
mvs-fuse filter/*.mvs
