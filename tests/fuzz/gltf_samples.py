"""Two small glTF models that use most of what the reader knows."""
import json
import struct

COMPONENTS = {"b": 5120, "B": 5121, "h": 5122, "H": 5123, "I": 5125, "f": 5126}
WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}
SQUARE = [0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0.5]


class Buffer:
    def __init__(self):
        self.data, self.views, self.accessors = b"", [], []

    def view(self, data, **more):
        self.views.append(
            {
                "buffer": 0,
                "byteOffset": len(self.data),
                "byteLength": len(data),
                **more,
            }
        )
        self.data += data + bytes(-len(data) % 4)
        return len(self.views) - 1

    def add(self, kind, code, values, **more):
        self.accessors.append(
            {
                "bufferView": self.view(
                    struct.pack(f"<{len(values)}{code}", *values)
                ),
                "type": kind,
                "componentType": COMPONENTS[code],
                "count": len(values) // WIDTHS[kind],
                **more,
            }
        )
        return len(self.accessors) - 1

    def finish(self, **model):
        return {
            "asset": {"version": "2.0"},
            **model,
            "accessors": self.accessors,
            "bufferViews": self.views,
        }, self.data


def as_glb(model, data):
    text = json.dumps(
        {**model, "buffers": [{"byteLength": len(data)}]},
        separators=(",", ":"),
    ).encode()
    text += b" " * (-len(text) % 4)
    body = (
        struct.pack("<I4s", len(text), b"JSON")
        + text
        + struct.pack("<I4s", len(data), b"BIN")
        + data
    )
    return struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body


def rig():
    buffer = Buffer()
    add = buffer.add
    times = add("SCALAR", "f", [0, 1])
    sparse = {
        "count": 1,
        "indices": {"bufferView": buffer.view(b"\2"), "componentType": 5121},
        "values": {"bufferView": 1 + buffer.view(b"\0")},
    }
    positions = add("VEC3", "f", SQUARE)
    moves = [
        (
            "rotation",
            1,
            "LINEAR",
            add("VEC4", "f", [0, 0, 0, 1, 0, 0.6, 0, 0.8]),
        ),
        ("translation", 2, "CUBICSPLINE", add("VEC3", "f", [0, 0.5, 0] * 6)),
        ("scale", 1, "STEP", add("VEC3", "f", [1, 1, 1, 2, 1, 1])),
        ("weights", 0, "LINEAR", times),
    ]
    return buffer.finish(
        scenes=[{"nodes": [0, 1]}],
        nodes=[
            {"mesh": 0, "skin": 0},
            {"name": "b", "children": [2]},
            {"translation": [0, 1, 0]},
        ],
        skins=[
            {
                "joints": [1, 2],
                "inverseBindMatrices": add(
                    "MAT4", "f", ([1, 0, 0, 0, 0] * 3 + [1]) * 2
                ),
            }
        ],
        meshes=[
            {
                "weights": [0.5],
                "primitives": [
                    {
                        "mode": 5,
                        "attributes": {
                            "POSITION": positions,
                            "JOINTS_0": add("VEC4", "B", [0, 1, 0, 0] * 4),
                            "WEIGHTS_0": add(
                                "VEC4", "f", [0.5, 0.5, 0, 0] * 4
                            ),
                        },
                        "targets": [
                            {
                                "POSITION": add(
                                    "VEC3", "f", SQUARE, sparse=sparse
                                )
                            }
                        ],
                    }
                ],
            }
        ],
        animations=[
            {
                "channels": [
                    {
                        "sampler": i,
                        "target": {"node": move[1], "path": move[0]},
                    }
                    for i, move in enumerate(moves)
                ],
                "samplers": [
                    {
                        "input": times,
                        "interpolation": move[2],
                        "output": move[3],
                    }
                    for move in moves
                ],
            }
        ],
    )


def surfaces(image):
    buffer = Buffer()
    add = buffer.add
    attributes = {
        "POSITION": add("VEC3", "f", SQUARE),
        "NORMAL": add("VEC3", "f", [0, 0, 1] * 4),
        "TANGENT": add("VEC4", "f", [1, 0, 0, 1] * 4),
        "TEXCOORD_0": add("VEC2", "f", SQUARE[4:]),
        "COLOR_0": add("VEC4", "B", [200] * 16, normalized=True),
    }
    buffer.views[0]["byteStride"] = 12
    texture = {"index": 0}
    moved = {
        "index": 1,
        "extensions": {
            "KHR_texture_transform": {
                "offset": [0, 1],
                "rotation": 1,
                "scale": [2, 2],
            }
        },
    }
    finishes = {
        "clearcoat": {"clearcoatFactor": 1, "clearcoatNormalTexture": texture},
        "ior": {"ior": 1.4},
        "sheen": {"sheenColorFactor": [1, 0, 0], "sheenRoughnessFactor": 0.5},
        "specular": {"specularFactor": 0.5},
        "transmission": {"transmissionFactor": 0.5},
        "volume": {"thicknessFactor": 1, "attenuationDistance": 2},
        "iridescence": {
            "iridescenceFactor": 1,
            "iridescenceIor": 1.2,
            "iridescenceThicknessMaximum": 300,
        },
        "anisotropy": {"anisotropyStrength": 0.5, "anisotropyRotation": 1},
        "emissive_strength": {"emissiveStrength": 2},
    }
    instances = {
        "TRANSLATION": attributes["POSITION"],
        "ROTATION": attributes["TANGENT"],
    }
    return buffer.finish(
        scene=0,
        scenes=[{"nodes": [0, 1]}],
        extensionsRequired=["KHR_texture_transform"],
        nodes=[
            {
                "mesh": 0,
                "extensions": {
                    "EXT_mesh_gpu_instancing": {"attributes": instances}
                },
            },
            {
                "camera": 0,
                "matrix": [1, 0, 0, 0, 0] * 2 + [1, 0, 0, 0, 3, 1],
                "extensions": {"KHR_lights_punctual": {"light": 0}},
            },
        ],
        cameras=[
            {
                "type": "perspective",
                "perspective": {"yfov": 1, "znear": 0.1, "zfar": 9},
            }
        ],
        extensions={
            "KHR_lights_punctual": {
                "lights": [
                    {
                        "type": "spot",
                        "intensity": 9,
                        "range": 9,
                        "spot": {"outerConeAngle": 1},
                    }
                ]
            },
            "KHR_materials_variants": {"variants": [{"name": "a"}]},
        },
        meshes=[
            {
                "primitives": [
                    {
                        "attributes": attributes,
                        "indices": add("SCALAR", "H", [0, 1, 2, 2, 1, 3]),
                        "material": 0,
                        "extensions": {
                            "KHR_materials_variants": {
                                "mappings": [{"material": 1, "variants": [0]}]
                            }
                        },
                    },
                    {
                        "attributes": {"POSITION": 0, "TEXCOORD_0": 3},
                        "mode": 6,
                        "material": 1,
                    },
                    {"attributes": {"POSITION": 0}, "mode": 2},
                ]
            }
        ],
        materials=[
            {
                "pbrMetallicRoughness": {
                    "baseColorTexture": moved,
                    "metallicFactor": 0.5,
                    "roughnessFactor": 0.5,
                },
                "normalTexture": {"index": 0, "scale": 2},
                "emissiveFactor": [0, 0, 1],
                "extensions": {
                    "KHR_materials_" + name: values
                    for name, values in finishes.items()
                },
            },
            {
                "alphaMode": "BLEND",
                "doubleSided": True,
                "normalTexture": texture,
                "extensions": {
                    "KHR_materials_pbrSpecularGlossiness": {
                        "glossinessFactor": 0.5,
                        "specularGlossinessTexture": texture,
                    }
                },
            },
        ],
        textures=[{"source": 0, "sampler": 0}, {"source": 1}],
        samplers=[{"wrapS": 33648, "minFilter": 9728}],
        images=[
            {"bufferView": buffer.view(image), "mimeType": "image/png"},
            {"uri": "image.png"},
        ],
    )
