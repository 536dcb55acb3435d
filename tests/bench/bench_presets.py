"""Each preset's cost on the largest scene, and its scores on the rest."""

import tempfile
from pathlib import Path

import measure
from measure import print_heading, print_row

PRESETS = ["fast", "default", "best"]


def print_scores(scenes: list[Path], out: Path) -> None:
    print_heading("F1, fine", *(scene.name for scene in scenes), "Mean", "Mean accuracy, coarse")
    for preset in PRESETS:
        f1, accuracy = [], []
        for scene in scenes:
            measure.time_pipeline(scene, out, "--preset", preset)
            scores = measure.score(scene, "--cloud", out / "cloud.ply")
            f1.append(scores["f1"][0])
            accuracy.append(scores["accuracy"][1])
        means = [sum(shares) / len(shares) for shares in (f1, accuracy)]
        print_row(preset, *(f"{share:.3f}" for share in f1 + means))


def print_costs(scene: Path, out: Path) -> None:
    print_heading(scene.name, "Wall s", "CPU s", "Peak MB")
    variants = [(preset, "--isa=auto") for preset in PRESETS] + [("default", "--isa=avx2")]
    for preset, option in variants:
        commands: list[list[object]] = [[f"mvs-{stage}", "-q", option] for stage in measure.STAGES]
        commands[0] += [scene, "--preset", preset]
        cost = measure.total(measure.time_pipe(commands))
        print_row(f"{preset}, {option}", cost.wall, cost.cpu, round(cost.peak_mb))


def main(work: Path) -> None:
    scenes = [scene for scene in measure.find_scenes(work) if (scene / "gt").is_dir()]
    largest = measure.largest(scenes)
    print_scores([scene for scene in scenes if scene != largest] or scenes, work)
    print_costs(largest, work)


with tempfile.TemporaryDirectory() as folder:
    main(Path(folder))
