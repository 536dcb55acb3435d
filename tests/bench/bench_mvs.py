"""Time, peak memory and scores for each scene and tool; beside OpenMVS if that is on PATH."""

import shutil
import struct
import tempfile
from pathlib import Path
from typing import Any

import measure
from measure import Cost, print_heading, print_row

SCORES = ["f1", "accuracy", "completeness", "depth"]
# Its defaults, except that images keep their size and the cloud is not cropped.
OPENMVS_OPTIONS = [
    "--resolution-level=0",
    "--max-resolution=10000",
    "--estimate-roi=0",
    "--crop-to-roi=0",
    "--tower-mode=0",
]


def convert_depth_map(path: Path, folder: Path) -> None:
    """From OpenMVS's format to COLMAP's, which mvs-eval reads."""
    data = path.read_bytes()
    width, height = struct.unpack_from("<II", data, 12)
    name_end = 30 + struct.unpack_from("<H", data, 28)[0]
    neighbours, camera_bytes = struct.unpack_from("<I", data, name_end)[0], 21 * 8
    start = name_end + 4 + 4 * neighbours + camera_bytes
    name = Path(data[30:name_end].decode()).name
    samples = data[start : start + 4 * width * height]
    (folder / f"{name}.geometric.bin").write_bytes(f"{width}&{height}&1&".encode() + samples)


def run_openmvs(scene: Path, out: Path) -> tuple[Cost, dict[str, Any]]:
    measure.time_command(
        "InterfaceCOLMAP",
        "-i",
        scene,
        "--image-folder",
        f"{scene}/images/",
        "-o",
        "scene.mvs",
        cwd=out,
    )
    cost = measure.time_command(
        "DensifyPointCloud", "scene.mvs", "-o", "dense.mvs", *OPENMVS_OPTIONS, cwd=out
    )
    for path in out.glob("*.dmap"):
        convert_depth_map(path, out)
    return cost, measure.score(scene, "--cloud", out / "dense.ply", "--depth", out)


def print_result(scene: Path, program: str, cost: Cost, scores: dict[str, Any]) -> None:
    pairs = [measure.pair(scores.get(key, [])) for key in SCORES]
    print_row(scene.name, program, cost.wall, cost.cpu, round(cost.peak_mb), *pairs)


def compare(scene: Path, out: Path) -> list[Cost]:
    costs = measure.time_pipeline(scene, out)
    scores = measure.score(scene, out / "filtered.mvs", "--cloud", out / "cloud.ply")
    ours = measure.total(costs)
    print_result(scene, "stereopipe", ours, scores)
    if shutil.which("DensifyPointCloud") and scores:
        cost, scores = run_openmvs(scene, out)
        print_result(scene, f"OpenMVS, {cost.cpu / ours.cpu:.1f} times the CPU", cost, scores)
    return costs


def main(work: Path) -> None:
    scenes, costs = measure.find_scenes(work), []
    print("Scores are fine / coarse. A pipeline's peak is the sum of its processes' peaks.")
    print_heading("Scene", "Program", "Wall s", "CPU s", "Peak MB", *map(str.title, SCORES))
    for scene in scenes:
        with tempfile.TemporaryDirectory() as out:
            costs.append(compare(scene, Path(out)))
    print_heading("CPU s / peak MB", *measure.STAGES)
    for scene, row in zip(scenes, costs):
        print_row(scene.name, *(f"{cost.cpu:.2f} / {cost.peak_mb:.0f}" for cost in row))


with tempfile.TemporaryDirectory() as folder:
    main(Path(folder))
