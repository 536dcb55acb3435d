"""Independent readers and writers of video streams and label maps, for the tests."""

import io
from pathlib import Path
from typing import Any

import msgpack
import numpy as np
import tifffile
from PIL import Image

Record = dict[str, Any]


def records(path: str, kind: str = "") -> list[Record]:
    with open(path, "rb") as file:
        return [r for r in msgpack.Unpacker(file, max_buffer_size=0) if r["type"].endswith(kind)]


def write_records(path: str, items: list[Record]) -> None:
    Path(path).write_bytes(b"".join(map(msgpack.packb, items)))


def raster(record: Record, key: str) -> Any:
    return tifffile.imread(io.BytesIO(record[key]))


def tiff(samples: Any) -> bytes:
    file = io.BytesIO()
    tifffile.imwrite(file, samples)
    return file.getvalue()


def maps(folder: str) -> Any:
    return np.stack([np.array(Image.open(path)) for path in sorted(Path(folder).glob("*.png"))])


def write_map(path: str, labels: Any) -> None:
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(labels).save(path)
