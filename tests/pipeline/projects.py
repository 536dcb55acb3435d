"""Reads and rewrites streams, clouds and generated projects, without any of stereopipe's code."""

import io
import json
import shutil
import struct
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgpack
import numpy as np
import tifffile
from numpy.typing import NDArray
from PIL import Image

Record = dict[str, Any]
Array = NDArray[Any]
PLY_TYPES = {"float": "<f4", "double": "<f8", "uchar": "u1"}


def records(path: str) -> list[Record]:
    return list(msgpack.Unpacker(io.BytesIO(Path(path).read_bytes())))


def views(path: str) -> list[Record]:
    return [record for record in records(path) if record["type"] == "mvs-view"]


def emit(stream: Iterable[Record]) -> None:
    sys.stdout.buffer.write(b"".join(map(msgpack.packb, stream)))


def raster(record: Record, key: str) -> Array:
    return np.asarray(tifffile.imread(io.BytesIO(record[key])))


def cloud(path: str) -> Array:
    header, body = Path(path).read_bytes().split(b"end_header\n", 1)
    lines = [line.split() for line in header.decode().splitlines()]
    vertices = np.frombuffer(body, [(w[2], PLY_TYPES[w[1]]) for w in lines if w[0] == "property"])
    assert ["element", "vertex", str(len(vertices))] in lines
    return vertices


def positions(path: str) -> Array:
    vertices = cloud(path)
    return np.stack([vertices[axis].astype(float) for axis in "xyz"], 1)


def project(view: Record, points: Array) -> Array:
    """Each point's column, row and depth."""
    x, y, z = (points @ np.reshape(view["rotation"], (3, 3)).T + view["translation"]).T
    fx, fy, cx, cy = view["intrinsics"]
    return np.stack([fx * x / z + cx, fy * y / z + cy, z])


def visibility(path: str) -> list[list[int]]:
    numbers = iter(np.fromfile(path, "<u4", offset=8).tolist())
    lists = [[next(numbers) for _ in range(count)] for count in numbers]
    assert struct.unpack_from("<Q", Path(path).read_bytes()) == (len(lists),)
    return lists


@dataclass
class Photo:
    name: str
    size: tuple[int, int]
    intrinsics: list[float]
    pose: Array  # 4x4, world to camera


def photos(scene: str) -> list[Photo]:
    """Of a generated scene with pinhole cameras."""
    cameras = Path(scene, "sparse/cameras.txt").read_text().splitlines()
    images = Path(scene, "sparse/images.txt").read_text().splitlines()[::2]
    result = []
    for camera, image in zip(map(str.split, cameras), map(str.split, images)):
        w, x, y, z, *translation = map(float, image[1:8])
        cross = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])
        pose = np.eye(4)
        pose[:3] = np.c_[np.eye(3) + 2 * w * cross + 2 * cross @ cross, translation]
        size = int(camera[2]), int(camera[3])
        result.append(Photo(image[9], size, list(map(float, camera[4:])), pose))
    return result


def rename(scene: str, names: list[str]) -> None:
    """Renames the first images, and their truth."""
    model = Path(scene, "sparse/images.txt")
    for photo, name in zip(photos(scene), names):
        model.write_text(model.read_text().replace(f" {photo.name}\n", f" {name}\n"))
        truth = Path(photo.name).with_suffix(".tif")
        for old, new in (
            (f"images/{photo.name}", f"images/{name}"),
            (f"gt/{truth}", f"gt/{name}.tif"),
        ):
            Path(scene, new).parent.mkdir(parents=True, exist_ok=True)
            Path(scene, old).rename(Path(scene, new))


def resave(scene: str, save: Callable[[Image.Image, Path], object]) -> None:
    for path in sorted(Path(scene, "images").iterdir()):
        save(Image.open(path).copy(), path)


def write_mvsnet(scene: str, folder: str) -> None:
    listed = photos(scene)
    pairs = [str(len(listed))]
    for part in "cams", "images":
        Path(folder, part).mkdir(parents=True)
    for i, photo in enumerate(listed):
        fx, fy, cx, cy = photo.intrinsics
        rows = "\n".join(" ".join(map(str, row)) for row in photo.pose.tolist())
        Path(folder, f"cams/{i:08}_cam.txt").write_text(
            f"extrinsic\n{rows}\n\nintrinsic\n{fx} 0 {cx}\n0 {fy} {cy}\n0 0 1\n\n2 0.05 192 14\n"
        )
        shutil.copy(Path(scene, "images", photo.name), Path(folder, f"images/{i:08}.jpg"))
        others = [f"{j} 1.5" for j in range(len(listed)) if 0 < abs(i - j) < 4]
        pairs += [str(i), " ".join([str(len(others)), *others])]
    Path(folder, "pair.txt").write_text("\n".join(pairs) + "\n")


def write_nerfstudio(scene: str, folder: str) -> None:
    shutil.copytree(Path(scene, "images"), Path(folder, "images"))
    frames = [
        {
            "file_path": f"./images/{photo.name}",
            "transform_matrix": (np.linalg.inv(photo.pose) * [1, -1, -1, 1]).tolist(),
            **dict(zip(["w", "h", "fl_x", "fl_y", "cx", "cy"], [*photo.size, *photo.intrinsics])),
        }
        for photo in photos(scene)
    ]
    text = json.dumps({"camera_model": "OPENCV", "frames": frames})
    Path(folder, "transforms.json").write_text(text + "\n")
