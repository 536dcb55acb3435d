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


def main(work: Path) -> None:
    project = Path(sys.argv[1]) if len(sys.argv) > 1 else work / "scene"
    if len(sys.argv) == 1:
        run(
            "make-scene",
            "--views",
            11,
            "--size",
            "1536x1024",
            "--no-truth",
            project,
            "--lens",
            "SIMPLE_RADIAL,1300,768,512,-0.06",
        )
    model = project / "sparse/0" if (project / "sparse/0").is_dir() else project / "sparse"
    print_heading("Job", "COLMAP: wall s / CPU s / MB", "stereopipe", "Ratio: wall / CPU")
    theirs = time_command(
        "colmap",
        "image_undistorter",
        "--image_path",
        project / "images",
        "--input_path",
        model,
        "--output_path",
        work / "theirs",
    )
    compare("undistort", theirs, time_command("mvs-undistort", "-q", project, "-o", work / "a.mvs"))
    compare(
        "undistort to a workspace",
        theirs,
        measure.total(
            measure.time_pipe(
                [
                    ["mvs-undistort", "-q", project],
                    ["mvs-export", "-q", "--format", "colmap", "-o", work / "plain"],
                ]
            )
        ),
    )
    measure.time_pipeline(project, work)
    run("mvs-export", "-q", "--format", "colmap", "-o", work / "ours", work / "filtered.mvs")
    compare(
        "fuse the same maps",
        time_command(
            "colmap",
            "stereo_fusion",
            "--workspace_path",
            work / "ours",
            "--output_path",
            work / "theirs.ply",
        ),
        time_command(
            "mvs-fuse",
            "-q",
            work / "filtered.mvs",
            "-o",
            work / "ours.ply",
            "--vis",
            work / "ours.ply.vis",
        ),
    )


with tempfile.TemporaryDirectory() as folder:
    main(Path(folder))
