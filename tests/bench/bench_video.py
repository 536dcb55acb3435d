"""Time, peak memory and scores of the video tools, by family of clips, by length and by size."""

import json
import sys
import tempfile
from pathlib import Path
from statistics import mean

import measure
from measure import Cost, print_heading, print_row, run

KINDS = ["plain", "still", "flat", "camouflage"]


def generate(clip: Path, *options: object) -> Path:
    run("make-clip", *options, clip)
    return clip


def find_clips(work: Path) -> list[Path]:
    given = sorted(Path(sys.argv[1]).glob("video/*/gt")) if len(sys.argv) > 1 else []
    return [truth.parent for truth in given] + [
        generate(work / f"generated-{seed}", "--seed", seed, "--kind", kind, "--fish", 2 + seed % 3)
        for seed, kind in enumerate(2 * KINDS, 100)
    ]


def videos_of(clip: Path) -> list[Path]:
    if (clip / "left").is_dir():
        return [clip / "left", clip / "right"]
    return [path for path in clip.iterdir() if path.suffix in (".mp4", ".mkv", ".y4m")]


def segment(clip: Path, stream: Path, *options: object) -> list[Cost]:
    pool = ["vseg-pool", "-q", *options, *videos_of(clip)]
    return measure.time_pipe([pool, ["vseg-ensemble", "-o", stream]])


def count_frames(stream: Path) -> int:
    return int(json.loads(run("stereopipe-info", "--json", stream))[-1]["frames"])


def print_family(family: str, clips: list[Path], stream: Path, *options: object) -> None:
    costs, frames, rows = [], 0, []
    for clip in clips:
        costs.append(measure.total(segment(clip, stream, *options)))
        frames += count_frames(stream)
        rows += json.loads(run("vseg-eval", "--json", "--members", clip / "gt", stream))["clips"]

    def score(method: str, metric: str = "hm") -> float:
        return float(mean(row[metric] for row in rows if row["method"] == method))

    best = max(sorted({row["method"] for row in rows} - {"result"}), key=score)
    print_row(
        f"{family} ({len(clips)})",
        " ".join(map(str, options)),
        *(f"{score('result', metric):.3f}" for metric in ["bpr", "vpr", "hm"]),
        f"{best} {score(best):.3f}",
        round(1000 * sum(cost.cpu for cost in costs) / frames),
        round(max(cost.peak_mb for cost in costs)),
    )


def print_quality(clips: list[Path], stream: Path) -> None:
    titles = ["BPR", "VPR", "HM", "Best member's HM", "CPU ms a frame", "Peak MB"]
    print_heading("Clips", "Options", *titles)
    for family in dict.fromkeys(clip.name.split("-")[0] for clip in clips):
        own = [clip for clip in clips if clip.name.split("-")[0] == family]
        print_family(family, own, stream)
        if '"stereo": true' in run("stereopipe-info", "--json", stream):
            print_family(family, own, stream, "--no-depth")
        for preset in ["fast", "best", "paper"] if len(sys.argv) > 1 else []:
            print_family(family, own, stream, "--preset", preset)


def print_scaling(work: Path, stream: Path) -> None:
    print_heading("CPU ms a frame / peak MB", "pool", "ensemble", "export", "Frames a second")
    for width, height, frames in [(480, 270, 45), (480, 270, 450), (1920, 1080, 45)]:
        clip = generate(work / "long", "--width", width, "--height", height, "--frames", frames)
        costs = segment(clip, stream)
        costs.append(measure.time_command("vseg-export", "-q", stream, "-o", work / "labels"))
        cells = [f"{1000 * cost.cpu / frames:.1f} / {cost.peak_mb:.0f}" for cost in costs]
        print_row(f"{width}x{height}, {frames} frames", *cells, round(frames / costs[0].wall))


def print_flow() -> None:
    pairs = sorted(Path(sys.argv[1]).glob("flow/*/flow.flo")) if len(sys.argv) > 1 else []
    if pairs:
        print_heading("Flow", "End-point error", "CPU ms")
    for truth in pairs:
        frames = [truth.with_name(f"frame{i}.png") for i in (0, 1)]
        error, _, milliseconds, _ = run("flow-error", *frames, truth).split()
        print_row(truth.parent.name, error, milliseconds)


with tempfile.TemporaryDirectory() as folder:
    print(
        "\nVideo: pool and ensemble together. A pipeline's peak is the sum of its processes' peaks."
    )
    print_quality(find_clips(Path(folder)), Path(folder, "segmented.vseg"))
    print_scaling(Path(folder), Path(folder, "segmented.vseg"))
    print_flow()
