"""Undistortion and fusion beside COLMAP's, on one distorted project: DATA, or a generated one."""

import sys
import tempfile
from pathlib import Path

import measure
from measure import Cost, print_heading, print_row, run, time_command


def compare(job: str, theirs: Cost, ours: Cost) -> None:
    print_row(
        job,
        *(f"{c.wall:.2f} / {c.cpu:.2f} / {c.peak_mb:.0f}" for c in (theirs, ours)),
        f"{theirs.wall / ours.wall:.1f} / {theirs.cpu / ours.cpu:.1f}",
    )


def time_colmap(command: str, **paths: Path) -> Cost:
    return time_command("colmap", command, *(f"--{key}_path={paths[key]}" for key in paths))


def compare_undistortion(project: Path, work: Path) -> None:
    model = project / "sparse/0" if (project / "sparse/0").is_dir() else project / "sparse"
    theirs = time_colmap(
        "image_undistorter", image=project / "images", input=model, output=work / "theirs"
    )
    undistort: list[object] = ["mvs-undistort", "-q", project]
    export = ["mvs-export", "-q", "--format", "colmap", "-o", work / "plain"]
    compare("undistort to a stream", theirs, time_command(*undistort, "-o", work / "views.mvs"))
    ours = measure.total(measure.time_pipe([undistort, export]))
    compare("undistort to a workspace", theirs, ours)


def compare_fusion(project: Path, work: Path) -> None:
    measure.time_pipeline(project, work)
    maps, cloud = work / "filtered.mvs", work / "ours.ply"
    run("mvs-export", "-q", "--format", "colmap", "-o", work / "ours", maps)
    theirs = time_colmap("stereo_fusion", workspace=work / "ours", output=work / "theirs.ply")
    ours = time_command("mvs-fuse", "-q", maps, "-o", cloud, "--vis", f"{cloud}.vis")
    compare("fuse the same maps", theirs, ours)


def main(work: Path) -> None:
    project = Path(sys.argv[1]) if len(sys.argv) > 1 else work / "scene"
    if len(sys.argv) == 1:
        lens = "--lens=SIMPLE_RADIAL,1300,768,512,-0.06"
        measure.render(project, "yard", 11, "1536x1024", lens, "--no-truth")
    print_heading("Job", "COLMAP: wall s / CPU s / MB", "stereopipe", "Ratio: wall / CPU")
    compare_undistortion(project, work)
    compare_fusion(project, work)


with tempfile.TemporaryDirectory() as folder:
    main(Path(folder))
