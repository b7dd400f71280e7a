"""Writes small valid files of each format, and the assets that they name.

Usage: samples.py SCENES FOLDER
"""
import base64
import json
import re
import shutil
import struct
import sys
import zlib
from pathlib import Path

from gltf_samples import as_glb, rig, surfaces

SQUARE = [(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0.5)]


def noise(count):
    return bytes(i * 73 % 256 for i in range(1, count + 1))


def chunk(kind, data=b""):
    return (
        struct.pack(">I", len(data))
        + kind
        + data
        + struct.pack(">I", zlib.crc32(kind + data))
    )


def rows(width, height, pixel_bytes, level=0):
    """Each row has another filter. At level 0 they are stored as they are."""
    return zlib.compress(
        b"".join(
            bytes([y % 5]) + noise(width * pixel_bytes) for y in range(height)
        ),
        level,
    )


def png(width, height, bits, color_type, *chunks):
    header = struct.pack(">IIBBBBB", width, height, bits, color_type, 0, 0, 0)
    return (
        b"\x89PNG\r\n\x1a\n"
        + chunk(b"IHDR", header)
        + b"".join(chunks)
        + chunk(b"IEND")
    )


def apng(color_type, pixel_bytes, *head):
    def control(number, side, offset, disposal, blending):
        return chunk(
            b"fcTL",
            struct.pack(
                ">5IHHBB",
                number,
                side,
                side,
                offset,
                offset,
                1,
                9,
                disposal,
                blending,
            ),
        )

    return png(
        3,
        3,
        8,
        color_type,
        *head,
        chunk(b"acTL", struct.pack(">II", 3, 0)),
        control(0, 3, 0, 0, 0),
        chunk(b"IDAT", rows(3, 3, pixel_bytes)),
        control(1, 2, 1, 2, 1),
        chunk(b"fdAT", b"\0\0\0\2" + rows(2, 2, pixel_bytes)),
        control(3, 1, 0, 1, 0),
        chunk(b"fdAT", b"\0\0\0\4" + rows(1, 1, pixel_bytes)),
    )


def binary_ply(order, name):
    return (
        (
            f"ply\nformat {name} 1.0\nelement vertex 4\nproperty float"
            " x\nproperty float y\nproperty double z\nproperty uchar"
            " red\nproperty uchar green\nproperty uchar blue\nelement face"
            " 1\nproperty list uchar int vertex_indices\nproperty short"
            " flags\nend_header\n"
        ).encode()
        + b"".join(
            struct.pack(order + "ffd3B", *corner, 9, 99, 199)
            for corner in SQUARE
        )
        + struct.pack(order + "B4ih", 4, 0, 1, 2, 3, 7)
    )


def small_scene(path):
    """One of the repository's scenes, with tiny files in place of its own."""
    text = re.sub(
        r'("(?:\\.|[^"\\])*")|//.*',
        lambda match: match[1] or "",
        path.read_text(),
    )
    for ending, asset in (
        ("png|jpg", "image.png"),
        ("hdr", "sky.hdr"),
        ("cube", "look.cube"),
        ("obj", "model.obj"),
    ):
        text = re.sub(rf'"[^"]*\.({ending})"', f'"{asset}"', text)
    return json.loads(text.replace('"quality": "high"', '"quality": "normal"'))


PALETTE = chunk(b"PLTE", noise(12)), chunk(b"tRNS", noise(3))
IMAGE = png(10, 5, 8, 6, chunk(b"IDAT", rows(10, 5, 4)))
DEEP = png(3, 2, 16, 0, chunk(b"IDAT", rows(3, 2, 2)))
DOT = png(1, 1, 8, 2, chunk(b"IDAT", rows(1, 1, 3)))
PACKED = rows(9, 6, 3, 9)
RADIANCE = b"#?RADIANCE\nEXPOSURE=2\nFORMAT=32-bit_rle_rgbe\n\n"
FLAT_HDR = RADIANCE + b"-Y 2 +X 4\n" + b"\x80\x40\x20\x81\x10\x90\xf0\x7f" * 4
CUBE = (
    'TITLE "a"\nLUT_3D_SIZE 2\nDOMAIN_MIN 0 0 0\nDOMAIN_MAX 1 1 1\n'
    + "".join(f"{i & 1} {i >> 1 & 1} {i >> 2}\n" for i in range(8))
)
CORNERS = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 .5\nv .5 .3 0\n"
TETRAHEDRON = (
    CORNERS
    + "vt 0 0\nvt 1 0\nvt 0 1\nf 1/1 2/2 3/3\nf 1/1 4/2 2/3\nf 2/1 4/2 3/3\nf"
    " 3/1 4/2 1/3\n"
)
FACET = (
    "facet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1"
    " %d\nendloop\nendfacet\n"
)
PLY_POSITIONS = "property float x\nproperty float y\nproperty float z\n"
CLOUD = (
    "ply\nformat ascii 1.0\nelement vertex 3\n"
    + PLY_POSITIONS
    + "end_header\n0 0 0\n1 0 0\n0 1 1\n"
)
RIG, RIG_DATA = rig()
SURFACES, SURFACE_DATA = surfaces(DOT)
BOX = {
    "meshes": {"box": {"shape": "box"}},
    "materials": {"skin": {}},
    "nodes": [{"name": "a", "mesh": "box", "material": "skin"}],
}
CAMERA = {"cameras": {"main": {"position": [1, 2, 3]}}}

FILES = {
    "assets/image.png": IMAGE,
    "assets/deep.png": DEEP,
    "assets/dot.png": DOT,
    "assets/sky.hdr": FLAT_HDR,
    "assets/look.cube": CUBE,
    "assets/model.obj": TETRAHEDRON,
    "assets/cloud.ply": CLOUD,
    "assets/rig.glb": as_glb(RIG, RIG_DATA),
    "assets/rig.bin": RIG_DATA,
    "scene/box": BOX,
    "scene/lit": {
        **BOX,
        **CAMERA,
        "lights": {
            "sun": {"shadow": True},
            "bulb": {"type": "spot", "position": [0, 2, 0]},
        },
    },
    "scene/rig": {
        **CAMERA,
        "meshes": {"rig": {"file": "rig.glb"}},
        "nodes": [{"mesh": "rig", "clip": 0}],
        "animation": {"frames": 3, "turntable": {}},
    },
    "scene/effects": {
        **BOX,
        **CAMERA,
        "fog": {},
        "sky": {},
        "bloom": {},
        "grade": {},
        "depth_of_field": {},
        "motion_blur": {},
        "outline": {},
        "sections": {"cut": {}},
        "overlays": [{"text": "a"}],
    },
    "gltf/rig": {
        **RIG,
        "buffers": [{"uri": "rig.bin", "byteLength": len(RIG_DATA)}],
    },
    "gltf/surfaces": {
        **SURFACES,
        "buffers": [
            {
                "uri": (
                    "data:application/octet-stream;base64,"
                    + base64.b64encode(SURFACE_DATA).decode()
                ),
                "byteLength": len(SURFACE_DATA),
            }
        ],
    },
    "glb/rig": as_glb(RIG, RIG_DATA),
    "glb/surfaces": as_glb(SURFACES, SURFACE_DATA),
    "obj/plain": TETRAHEDRON,
    "obj/materials": (
        "mtllib input.mtl\no a\n"
        + CORNERS
        + "v 2 2 2 1 0 0\nvt 0 1\nvn 0 0 1\ng b\ns 1\nusemtl a\nf 1/1/1 2/1/1"
        " 3/1/1 \\\n5/1/1 4/1/1\ns off\nusemtl b\nf -1//1 -2//1 -3//1\nl 1 2"
        " 3\np 4\n\fnewmtl a\nKa 0 0 0\nKd 1 .5 0\nKs 1 1 1\nKe 0 0 .1\nNs"
        " 20\nNi 1.5\nd .5\nillum 2\nmap_Kd -s 2 2 1 -o .5 0 -clamp on"
        " image.png\nbump -bm 2 deep.png\nmap_d dot.png\nnewmtl b\nPr .3\nPm"
        " 1\nTr .1\nTf 1 1 1\nmap_Pr dot.png\nmap_Pm deep.png\nnorm"
        " dot.png\nmap_Ke dot.png\n"
    ),
    "stl/text": "solid a\n" + FACET % 0 + FACET % 1 + "endsolid a\n",
    "stl/binary": (
        b"COLOR=\x10\x20\x30\xff".ljust(80)
        + struct.pack("<I", 2)
        + b"".join(
            struct.pack(
                "<12fH",
                0,
                0,
                1,
                *SQUARE[0],
                *SQUARE[i],
                *SQUARE[i + 1],
                0x7C00 * i,
            )
            for i in (1, 2)
        )
    ),
    "ply/cloud": CLOUD,
    "ply/text": (
        "ply\nformat ascii 1.0\ncomment TextureFile dot.png\nelement"
        " vertex 3\n"
        + PLY_POSITIONS
        + "property float nx\nproperty float ny\nproperty float nz\nproperty"
        " float s\nproperty float t\nelement face 1\nproperty list uchar int"
        " vertex_indices\nproperty list uchar float texcoord\nproperty uchar"
        " red\nproperty uchar green\nproperty uchar blue\nelement edge"
        " 1\nproperty int vertex1\nproperty int vertex2\nend_header\n0 0 0 0"
        " 0 1 0 0\n1 0 0 0 0 1 1 0\n0 1 0 0 0 1 0 1\n3 0 1 2 6 0 0 1 0 0 1 9"
        " 9 9\n0 1\n"
    ),
    "ply/strips": (
        "ply\nformat ascii 1.0\nelement vertex 4\n"
        + PLY_POSITIONS
        + "element tristrips 1\nproperty list int int"
        " vertex_indices\nend_header\n0 0 0\n1 0 0\n0 1 0\n1 1 1\n8 0 1 2 3"
        " -1 0 1 3\n"
    ),
    "ply/little": binary_ply("<", "binary_little_endian"),
    "ply/big": binary_ply(">", "binary_big_endian"),
    "hdr/flat": FLAT_HDR,
    "hdr/runs": (
        RADIANCE
        + b"-Y 4 +X 8\n"
        + (b"\2\2\0\x08\x88\x80\x08" + noise(8) + b"\x84\1\x84\x90\x88\x81")
        * 4
    ),
    "png/rgba": IMAGE,
    "png/deep": DEEP,
    "png/packed": png(
        9,
        6,
        8,
        2,
        chunk(b"tEXt", b"a\0b"),
        chunk(b"IDAT", PACKED[:9]),
        chunk(b"IDAT", PACKED[9:]),
    ),
    "png/palette": png(4, 2, 2, 3, *PALETTE, chunk(b"IDAT", rows(1, 2, 1))),
    "apng/rgba": apng(6, 4),
    "apng/palette": apng(3, 1, *PALETTE),
    "cube/cube": CUBE,
    "cube/shaped": (
        "# a\nLUT_1D_SIZE 2\nLUT_1D_INPUT_RANGE 0 2\nLUT_3D_SIZE"
        " 2\nLUT_3D_INPUT_RANGE 0 1\nLUT_IN_VIDEO_RANGE\nLUT_OUT_VIDEO_RANGE\n"
        + "0 .5 1\n1 .2 0\n" * 5
    ),
}


def main():
    scenes, folder = map(Path, sys.argv[1:])
    shutil.rmtree(folder, ignore_errors=True)
    examples = {
        f"scene/example-{path.stem}": small_scene(path)
        for path in scenes.rglob("*.json")
    }
    for name, contents in {**FILES, **examples}.items():
        if isinstance(contents, dict):
            contents = json.dumps(contents, separators=(",", ":"))
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(
            contents.encode() if isinstance(contents, str) else contents
        )


main()
