#!/usr/bin/python3
"""Times loading OBJ, STL and PLY beside Assimp, and measures peak memory.

Usage: tests/bench/loading.py PROGRAM [MILLIONS_OF_TRIANGLES...] [--no-assimp]

Tessera's time is all of `tessera info`, which also builds what it draws from.
Assimp's is one call that gives triangles with shared vertices and normals,
as Tessera does; "bare" is that call with none of these steps. Bytes per
triangle are the peak of a whole render.
"""
import ctypes
import ctypes.util
import math
import os
import struct
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from measure import RAW, best, run

Point = tuple[float, float, float]
Writer = Callable[[int], Iterator[bytes]]

JOIN_VERTICES, TRIANGULATE, SMOOTH_NORMALS = 0x2, 0x8, 0x40


def row(side: int, y: int) -> list[Point]:
    wave = 0.1 * math.cos(9 * y / side)
    return [
        (x / side, wave * math.sin(12 * x / side), y / side)
        for x in range(side + 1)
    ]


def faces(side: int, first: int) -> Iterator[tuple[int, int, int]]:
    """The triangles after the row that starts at vertex `first`."""
    for a in range(first, first + side):
        yield a, a + side + 1, a + 1
        yield a + 1, a + side + 1, a + side + 2


def obj(side: int) -> Iterator[bytes]:
    for y in range(side + 1):
        yield b"".join(b"v %f %f %f\n" % p for p in row(side, y))
    for y in range(side):
        yield b"".join(
            b"f %d %d %d\n" % f for f in faces(side, y * (side + 1) + 1)
        )


def full_obj(side: int) -> Iterator[bytes]:
    for y in range(side + 1):
        yield b"".join(
            b"v %f %f %f\nvt %f %f\nvn %.4f 1 0\n" % (*p, p[0], p[2], p[1])
            for p in row(side, y)
        )
    for y in range(side):
        yield b"".join(
            b"f %d/%d/%d %d/%d/%d %d/%d/%d\n" % (a, a, a, b, b, b, c, c, c)
            for a, b, c in faces(side, y * (side + 1) + 1)
        )


def ply(side: int, is_text: bool) -> Iterator[bytes]:
    encoding = "ascii" if is_text else "binary_little_endian"
    yield (
        f"ply\nformat {encoding} 1.0\nelement vertex {(side + 1) ** 2}\n"
        "property float x\nproperty float y\nproperty float z\n"
        f"element face {2 * side * side}\n"
        "property list uchar int vertex_indices\nend_header\n"
    ).encode()
    for y in range(side + 1):
        yield b"".join(
            b"%f %f %f\n" % p if is_text else struct.pack("<3f", *p)
            for p in row(side, y)
        )
    for y in range(side):
        yield b"".join(
            b"3 %d %d %d\n" % f if is_text else struct.pack("<B3i", 3, *f)
            for f in faces(side, y * (side + 1))
        )


def stl(side: int, is_text: bool) -> Iterator[bytes]:
    facet = (
        b"facet normal 0.000000e+00 1.000000e+00 0.000000e+00\n"
        b" outer loop\n%b%b%b endloop\nendfacet\n"
        if is_text
        else struct.pack("<3f", 0, 1, 0) + b"%b%b%b\0\0"
    )
    yield b"solid\n" if is_text else struct.pack("<80xI", 2 * side * side)
    points: list[bytes] = []
    last_row = -side - 1
    for y in range(side + 1):
        points = points[last_row:] + [
            b"  vertex %e %e %e\n" % p if is_text else struct.pack("<3f", *p)
            for p in row(side, y)
        ]
        if y:
            yield b"".join(
                facet % (points[a], points[b], points[c])
                for a, b, c in faces(side, 0)
            )
    yield b"endsolid\n" if is_text else b""


WRITERS: dict[str, Writer] = {
    "plain.obj": obj,
    "uvs-normals.obj": full_obj,
    "binary.stl": lambda side: stl(side, False),
    "text.stl": lambda side: stl(side, True),
    "binary.ply": lambda side: ply(side, False),
    "text.ply": lambda side: ply(side, True),
}


def time_assimp(path: Path, steps: int) -> tuple[float, float]:
    """Wall and processor seconds, in a child that takes its memory along."""
    reader, writer = os.pipe()
    child = os.fork()
    if not child:
        load = ctypes.CDLL(ctypes.util.find_library("assimp")).aiImportFile
        load.restype = ctypes.c_void_p
        wall, processor = time.perf_counter(), time.process_time()
        if load(bytes(path), steps):
            os.write(
                writer,
                struct.pack(
                    "2d",
                    time.perf_counter() - wall,
                    time.process_time() - processor,
                ),
            )
        os._exit(0)
    os.close(writer)
    with open(reader, "rb") as reply:
        wall, processor = struct.unpack(
            "2d", reply.read() or struct.pack("2d", math.nan, math.nan)
        )
    os.waitpid(child, 0)
    return wall, processor


def report(tessera: str, path: Path, triangles: int, with_assimp: bool) -> str:
    load = best([tessera, "info", path], 5 if triangles < 5e6 else 2)
    wall, processor = load.wall / 1e3, load.cpu / 1e3
    peak = run([tessera, "render", path, *RAW]).peak
    line = f"{path.name:16} {triangles / 1e6:4.0f} {1e3 * wall:8.0f}"
    line += f" {1e3 * processor:8.0f} {peak / triangles:9.0f}"
    for steps in (
        (JOIN_VERTICES | TRIANGULATE | SMOOTH_NORMALS, 0)
        if with_assimp
        else ()
    ):
        their_wall, their_processor = time_assimp(path, steps)
        line += f" {1e3 * their_wall:9.0f} {their_wall / wall:6.1f}"
        line += f" {their_processor / processor:6.1f}"
    return line


def main() -> None:
    words = [word for word in sys.argv[1:] if word != "--no-assimp"]
    if not words:
        sys.exit(__doc__)
    print(
        "file                M  wall ms   CPU ms bytes/tri"
        " Assimp ms  ratio by CPU   bare ms  ratio by CPU"
    )
    for millions in words[1:] or ["1"]:
        side = round(math.sqrt(float(millions) * 1e6 / 2))
        for name, write in WRITERS.items():
            with tempfile.TemporaryDirectory() as folder:
                path = Path(folder, name)
                with path.open("wb") as file:
                    file.writelines(write(side))
                print(
                    report(
                        words[0],
                        path,
                        2 * side * side,
                        "--no-assimp" not in sys.argv,
                    ),
                    flush=True,
                )


if __name__ == "__main__":
    main()
