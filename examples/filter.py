#!/usr/bin/python3
"""A filter of your own: ... | mvs-filter | filter.py 7.5 | mvs-fuse drops depths beyond 7.5."""

import io, sys, msgpack, tifffile

for record in msgpack.Unpacker(sys.stdin.buffer, max_buffer_size=0):
    if "depth" in record:
        depth = tifffile.imread(io.BytesIO(record["depth"]))
        tifffile.imwrite(tiff := io.BytesIO(), depth * (depth <= float(sys.argv[1])))
        record["depth"] = tiff.getvalue()
    sys.stdout.buffer.write(msgpack.packb(record))
