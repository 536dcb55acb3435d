#!/bin/bash
# Usage: reconstruct.sh PROJECT WORKSPACE [OPTION...]
#
# Does the work of COLMAP's image_undistorter, patch_match_stereo and stereo_fusion, and leaves a
# workspace that its meshers and OpenMVS read. The options go to mvs-undistort.
set -euo pipefail
project=${1:?name a project} workspace=${2:?name a folder for the workspace}
shift 2

mkdir -p -- "$workspace"
mvs-undistort "$@" -- "$project" | mvs-select | mvs-patchmatch | mvs-geomrefine |
    mvs-filter -o "$workspace/filtered.mvs"
mvs-export --format colmap -o "$workspace" <"$workspace/filtered.mvs"
mvs-fuse -o "$workspace/fused.ply" --vis "$workspace/fused.ply.vis" <"$workspace/filtered.mvs"
