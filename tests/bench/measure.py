"""What the benchmarks share: running and timing commands, and printing Markdown tables."""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Any

Command = Sequence[object]
STAGES = ["undistort", "select", "patchmatch", "geomrefine", "filter", "fuse"]


@dataclass
class Cost:
    wall: float
    cpu: float
    peak_mb: float


def run(*command: object) -> str:
    return subprocess.check_output(list(map(str, command)), text=True)


def is_chosen(name: str) -> bool:
    return bool(re.search(os.environ.get("ONLY", ""), name))


def render(folder: Path, kind: str, views: int, size: str, *options: str) -> Path:
    run("make-scene", "--kind", kind, "--views", views, "--size", size, *options, folder)
    return folder


def find_scenes(work: Path) -> list[Path]:
    """The chosen ones in the folder that is the first argument; else generated ones."""
    if len(sys.argv) == 1:
        kinds = filter(is_chosen, ["yard", "room", "street"])
        return [render(work / kind, kind, 12, "1024x768") for kind in kinds]
    data = Path(sys.argv[1]).resolve()
    models = [*data.glob("sparse")] or [*data.glob("mvs/*/sparse")] or [*data.glob("*/sparse")]
    scenes = sorted(model.parent for model in models if is_chosen(model.parent.name))
    if not scenes:
        raise SystemExit(f"{data} holds no such scene")
    return scenes


def largest(scenes: Sequence[Path]) -> Path:
    return max(scenes, key=lambda scene: sum(p.stat().st_size for p in scene.glob("images/*")))


def time_pipe(commands: Sequence[Command], cwd: Path | None = None) -> list[Cost]:
    """Runs the commands joined by pipes. Each one's wall time is the whole pipe's."""
    with tempfile.TemporaryDirectory() as folder:
        notes = [Path(folder, str(i)) for i in range(len(commands))]
        processes: list[subprocess.Popen[bytes]] = []
        start = time.monotonic()
        for command, note in zip(commands, notes):
            source = processes[-1].stdout if processes else None
            sink = subprocess.DEVNULL if note == notes[-1] else subprocess.PIPE
            words = list(map(str, ["/usr/bin/time", "-f", "%U %S %M", "-o", note, *command]))
            processes.append(subprocess.Popen(words, stdin=source, stdout=sink, cwd=cwd))
            if source:
                source.close()
        for command, process in zip(commands, processes):
            if process.wait():
                raise SystemExit(f"{command[0]} failed")
        wall = time.monotonic() - start
        figures = [map(float, note.read_text().split()) for note in notes]
    return [Cost(wall, user + system, peak / 1024) for user, system, peak in figures]


def time_command(*command: object, cwd: Path | None = None) -> Cost:
    return time_pipe([command], cwd)[0]


def pipeline(scene: Path, out: Path, *arguments: object) -> list[list[object]]:
    """The six tools, which leave out/cloud.ply. The arguments go to mvs-undistort."""
    commands: list[list[object]] = [[f"mvs-{stage}", "-q"] for stage in STAGES]
    commands[0] += [scene, *arguments]
    commands[-1] += ["-o", out / "cloud.ply"]
    return commands


def time_pipeline(scene: Path, out: Path, *arguments: object) -> list[Cost]:
    """Also leaves out/filtered.mvs."""
    commands = pipeline(scene, out, *arguments)
    commands.insert(-1, ["tee", out / "filtered.mvs"])
    *before, _, fusion = time_pipe(commands)
    return [*before, fusion]


def total(costs: Sequence[Cost]) -> Cost:
    return Cost(costs[0].wall, sum(c.cpu for c in costs), sum(c.peak_mb for c in costs))


def score(scene: Path, *arguments: object) -> dict[str, Any]:
    if not (scene / "gt").is_dir():
        return {}
    return dict(json.loads(run("mvs-eval", scene, *arguments)))


def pair(shares: Sequence[float]) -> str:
    return " / ".join(f"{share:.3f}" for share in shares)


def spread(figures: Sequence[float]) -> str:
    return f"{median(figures):.2f} ({min(figures):.2f} to {max(figures):.2f})"


def print_heading(*titles: str) -> None:
    print()
    print_row(*titles)
    print("|---" * len(titles) + "|")


def print_row(*cells: object) -> None:
    texts = [f"{cell:.2f}" if isinstance(cell, float) else str(cell) for cell in cells]
    print("|", " | ".join(texts), "|", flush=True)
