"""F1 of each scene in DATA with its sparse points, and with only its poses."""

import shutil
import tempfile
from pathlib import Path

import measure
from measure import print_heading, print_row


def reconstruct(scene: Path, model: Path, work: Path) -> tuple[float, list[float]]:
    select = measure.time_pipeline(model, work, scene / "images")[1]
    return select.cpu, measure.score(scene, "--cloud", work / "cloud.ply")["f1"]


def compare(scene: Path, work: Path) -> None:
    for name in "cameras.txt", "images.txt":
        shutil.copy(scene / "sparse" / name, work)
    _, given = reconstruct(scene, scene / "sparse", work)
    seconds, found = reconstruct(scene, work, work)
    print_row(scene.name, measure.pair(given), measure.pair(found), seconds)


with tempfile.TemporaryDirectory() as generated:
    print_heading("Scene", "F1 with points", "F1 without", "mvs-select's CPU s without")
    for scene in measure.find_scenes(Path(generated)):
        if (scene / "gt").is_dir():
            with tempfile.TemporaryDirectory() as folder:
                compare(scene, Path(folder))
