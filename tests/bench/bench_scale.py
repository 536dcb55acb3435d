"""How time, memory and disk grow with the number and size of the views, on generated scenes."""

import tempfile
from pathlib import Path

import measure
import numpy
from measure import print_heading, print_row, run
from PIL import Image


def many_views(work: Path) -> None:
    print_heading("640x480: CPU ms a view / peak MB", *measure.STAGES, "all")
    for views in (100, 1000):
        run("make-scene", "--kind", "street", "--views", views, "--no-truth", work / "street")
        costs = measure.time_pipeline(work / "street", work)
        print_row(
            f"{views} views",
            *(
                f"{1000 * c.cpu / views:.1f} / {c.peak_mb:.1f}"
                for c in [*costs, measure.total(costs)]
            ),
        )


def large_views(work: Path) -> None:
    width, height, views = 8660, 5774, 3
    megapixels = width * height / 1e6
    run("make-scene", "--views", views, "--size", f"{width}x{height}", "--no-truth", work / "big")
    print_heading(
        "Three views of 50 megapixels",
        "CPU s",
        "Peak MB",
        "Peak MB a megapixel",
        "Output MB a megapixel",
    )
    source = work / "big"
    for stage in measure.STAGES:
        cost = measure.time_command(f"mvs-{stage}", "-q", source, "-o", work / stage)
        source = work / stage
        print_row(
            stage,
            cost.cpu,
            round(cost.peak_mb),
            cost.peak_mb / megapixels,
            source.stat().st_size / 2**20 / megapixels / views,
        )


def selection(work: Path) -> None:
    print_heading("mvs-select, 400 points tried a view", "Wall s", "CPU s", "Peak MB")
    for views in (1000, 10000):
        run(
            "make-scene",
            "--kind",
            "street",
            "--views",
            views,
            "--size",
            "64x48",
            "--no-truth",
            work / "street",
        )
        run("mvs-undistort", "-q", work / "street", "-o", work / "views.mvs")
        cost = measure.time_command("mvs-select", "-q", work / "views.mvs")
        print_row(f"{views} views", cost.wall, cost.cpu, round(cost.peak_mb))


def masks(work: Path) -> None:
    run("make-scene", "--size", "1600x1200", "--no-truth", work / "yard")
    mask = numpy.zeros((1200, 1600), "uint8")
    mask[410:790, 547:1053] = 255
    (work / "masks").mkdir()
    for image in (work / "yard/images").iterdir():
        Image.fromarray(mask).save(work / "masks" / f"{image.name}.png")
    print_heading("CPU s, 8 views of 1600x1200", *measure.STAGES, "all")
    runs: dict[str, list[str]] = {"no mask": [], "90% masked": [f"--masks={work}/masks"]}
    for title, options in runs.items():
        costs = measure.time_pipeline(work / "yard", work, *options)
        print_row(title, *(cost.cpu for cost in [*costs, measure.total(costs)]))


if __name__ == "__main__":
    for benchmark in (masks, selection, many_views, large_views):
        with tempfile.TemporaryDirectory() as folder:
            benchmark(Path(folder))
