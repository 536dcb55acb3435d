"""The whole pipe's time a megapixel on small and large photographs.

The scenes take turns, to share the machine's noise. A short run is repeated within its turn."""

import sys
import tempfile
from pathlib import Path
from statistics import median

import measure
from measure import Cost, print_heading, print_row
from PIL import Image

ROUNDS = 5
LEAST_SECONDS = 5


def megapixels_of(scene: Path) -> float:
    sizes = (Image.open(path).size for path in scene.glob("images/*"))
    return float(sum(width * height for width, height in sizes)) / 1e6


def take_turn(scene: Path, work: Path) -> Cost:
    runs: list[Cost] = []
    while sum(run.wall for run in runs) < LEAST_SECONDS:
        (work / "cloud.ply").unlink(missing_ok=True)
        runs.append(measure.total(measure.time_pipe(measure.pipeline(scene, work))))
    return sorted(runs, key=lambda run: run.cpu)[len(runs) // 2]


def find_scenes(work: Path) -> list[Path]:
    if len(sys.argv) > 1:
        return measure.find_scenes(work)
    sizes = ["480x360", "2880x2160"]
    return [measure.render(work / size, "yard", 7, size, "--no-truth") for size in sizes]


def main(work: Path) -> None:
    sizes = sorted((megapixels_of(scene), scene) for scene in find_scenes(work))
    turns = [[take_turn(scene, work) for _, scene in sizes] for _ in range(ROUNDS)]
    titles = ["Wall s a megapixel", "CPU s a megapixel", "CPU, against the first", "Peak MB"]
    print_heading("Scene", "Megapixels", *titles)
    for (size, scene), costs in zip(sizes, zip(*turns)):
        ratios = [c.cpu / size / (turn[0].cpu / sizes[0][0]) for c, turn in zip(costs, turns)]
        wall, cpu = median(c.wall for c in costs) / size, median(c.cpu for c in costs) / size
        peak = round(max(c.peak_mb for c in costs))
        print_row(scene.name, size, wall, cpu, measure.spread(ratios), peak)


with tempfile.TemporaryDirectory() as folder:
    main(Path(folder))
