"""Two threads against one on the largest scene, stage by stage and through files.

Two runs of one thread each, side by side, show the most that the machine's two cores can give."""

import tempfile
from concurrent.futures import ThreadPoolExecutor
from itertools import permutations
from pathlib import Path
from statistics import median

import measure
import numpy
from measure import print_heading, print_row
from numpy.typing import NDArray

ORDERS = list(permutations(range(3)))
ROUNDS = 4 * len(ORDERS)


def time_stage(stage: str, source: Path, out: Path, threads: int) -> float:
    out.unlink(missing_ok=True)
    return measure.time_command(f"mvs-{stage}", "-q", "--threads", threads, source, "-o", out).wall


def time_three_ways(stage: str, source: Path, work: Path, turn: int) -> list[float]:
    """One thread, two, and half the time of two runs. They follow closely, to share the noise,
    and take turns to go first, for a run inherits the state of the memory."""
    times = [0.0] * 3
    for way in ORDERS[turn % len(ORDERS)]:
        if way < 2:
            times[way] = time_stage(stage, source, work / stage, way + 1)
            continue
        with ThreadPoolExecutor(2) as pool:
            times[way] = (
                sum(pool.map(lambda out: time_stage(stage, source, work / out, 1), "ab")) / 4
            )
    return times


def print_times(title: str, rounds: NDArray[numpy.float64]) -> None:
    one, two, pair = rounds.T
    ratios = [measure.spread(list(r)) for r in (one / two, one / pair)]
    print_row(title, median(one), median(two), *ratios)


def main(work: Path) -> None:
    scene = measure.largest(measure.find_scenes(work))
    sources = [scene, *(work / stage for stage in measure.STAGES)]
    steps = list(zip(measure.STAGES, sources))
    times = numpy.array(
        [[time_three_ways(*step, work, i) for step in steps] for i in range(ROUNDS)]
    )
    print_heading(scene.name, "One thread, s", "Two, s", "Ratio", "Ratio of two runs side by side")
    for i, stage in enumerate(measure.STAGES):
        print_times(stage, times[:, i])
    print_times("all", times.sum(axis=1))


with tempfile.TemporaryDirectory() as folder:
    main(Path(folder))
