"""How time, memory and disk grow with the number and size of the views, on generated scenes."""

import tempfile
from pathlib import Path

import measure
import numpy
from measure import print_heading, print_row, render, run
from PIL import Image


def many_views(work: Path) -> None:
    print_heading("640x480: CPU ms a view / peak MB", *measure.STAGES, "all")
    for views in (100, 1000):
        costs = measure.time_pipeline(render(work, "street", views, "640x480", "--no-truth"), work)
        costs.append(measure.total(costs))
        print_row(
            f"{views} views", *(f"{1e3 * c.cpu / views:.1f} / {c.peak_mb:.1f}" for c in costs)
        )


def measure_megapixels(work: Path, views: int, width: int, height: int) -> None:
    megapixels = width * height / 1e6
    source = render(work, "yard", views, f"{width}x{height}")
    title = f"{views} views of {width}x{height}"
    print_heading(title, "CPU s", "Peak MB", "Peak MB a megapixel", "Output MB a megapixel")
    for stage in measure.STAGES:
        cost = measure.time_command(f"mvs-{stage}", "-q", source, "-o", work / stage)
        source = work / stage
        output_mb = source.stat().st_size / 2**20 / views
        print_row(
            stage, cost.cpu, round(cost.peak_mb), cost.peak_mb / megapixels, output_mb / megapixels
        )
    print("\nDepth score:", measure.score(work, work / "filter")["depth"])


def all_sources(work: Path) -> None:
    measure_megapixels(work, 9, 1600, 1200)


def fifty_megapixels(work: Path) -> None:
    measure_megapixels(work, 2, 8660, 5774)


def selection(work: Path) -> None:
    print_heading("mvs-select", "Sparse points", "Wall s", "CPU s", "Peak MB")
    for views in (1000, 10000):
        render(work, "street", views, "32x24", "--no-truth")
        run("mvs-undistort", "-q", work, "-o", work / "views.mvs")
        points = (work / "sparse/points3D.txt").read_bytes().count(b"\n")
        cost = measure.time_command("mvs-select", "-q", work / "views.mvs")
        print_row(f"{views} views", points, cost.wall, cost.cpu, round(cost.peak_mb))


def masks(work: Path) -> None:
    render(work, "yard", 6, "1600x1200", "--no-truth")
    mask = numpy.zeros((1200, 1600), "uint8")
    mask[410:790, 547:1053] = 255
    (work / "drawn").mkdir()
    for image in (work / "images").iterdir():
        Image.fromarray(mask).save(work / "drawn" / f"{image.name}.png")
    print_heading("CPU s, 6 views of 1600x1200", *measure.STAGES, "all")
    runs: dict[str, list[str]] = {"no mask": [], "90% masked": [f"--masks={work}/drawn"]}
    for title, options in runs.items():
        costs = measure.time_pipeline(work, work, *options)
        print_row(title, *(cost.cpu for cost in [*costs, measure.total(costs)]))


for benchmark in masks, selection, all_sources, many_views, fifty_megapixels:
    if measure.is_chosen(benchmark.__name__):
        with tempfile.TemporaryDirectory() as folder:
            benchmark(Path(folder))
