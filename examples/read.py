#!/usr/bin/python3
"""Prints each view's name, camera centre and median depth: read.py < filtered.mvs"""

import io, sys, msgpack, numpy, tifffile

for record in msgpack.Unpacker(sys.stdin.buffer, max_buffer_size=0):
    if record["type"] == "mvs-view":
        depth = tifffile.imread(io.BytesIO(record["depth"]))
        centre = -numpy.reshape(record["rotation"], (3, 3)).T @ record["translation"]
        print(record["name"], *centre.round(3), numpy.median(depth[depth > 0]), sep="\t")
