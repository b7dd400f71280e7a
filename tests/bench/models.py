"""Generated meshes and images. Needs python3-numpy and python3-pil."""
import json
import math
import random
import struct
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

Array = NDArray[Any]
Json = dict[str, Any]


class Mesh(NamedTuple):
    positions: Array
    normals: Array
    triangles: Array


def unit(vectors: Array) -> Array:
    result: Array = vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)
    return result


def join_rings(rings: int, sides: int) -> Array:
    """The triangles from each ring of vertices to the next, all round."""
    a = np.arange(rings * sides, dtype='<u4').reshape(rings, sides)
    b, c = np.roll(a, -1, 1), np.roll(a, -1, 0)
    quads: Array = np.stack([a, b, c, c, b, np.roll(b, -1, 0)], -1)
    return quads.reshape(-1, 3)


def knot(rings: int, sides: int, rng: random.Random) -> Mesh:
    """A bumpy torus knot two units wide, of 2 * rings * sides triangles."""
    def slope(points: Array, axis: int) -> Array:
        result: Array = np.roll(points, -1, axis) - np.roll(points, 1, axis)
        return result

    t = np.arange(rings)[:, None] * math.tau / rings
    s = np.arange(sides)[None, :] * math.tau / sides
    radius = 0.6 + 0.25 * np.cos(3 * t)
    spine = np.stack([radius * np.cos(2 * t), radius * np.sin(2 * t),
                      0.3 * np.sin(3 * t)], -1)
    along = unit(slope(spine, 0))
    across = unit(np.cross(along, np.array([0, 0, 1])))
    tube = 0.17 + (0.012 * np.sin(rng.randint(40, 60) * t + rng.random())
                   * np.sin(rng.randint(5, 8) * s))
    points = spine + tube[..., None] * (
        np.cos(s)[..., None] * across
        + np.sin(s)[..., None] * np.cross(along, across))
    normals = unit(np.cross(slope(points, 1), slope(points, 0)))
    return Mesh(points.reshape(-1, 3).astype('<f4'),
                normals.reshape(-1, 3).astype('<f4'), join_rings(rings, sides))


def knot_of(triangles: int) -> Mesh:
    """About so many triangles, all of the same shape whatever their count."""
    sides = round(math.sqrt(triangles / 32))
    return knot(triangles // (2 * sides), sides, random.Random(0))


def as_text(line: str, rows: Array) -> bytes:
    return (line * len(rows) % tuple(rows.ravel().tolist())).encode()


def write_ply(path: Path, mesh: Mesh, text: bool = False) -> Path:
    vertices = np.concatenate([mesh.positions, mesh.normals], -1)
    encoding = 'ascii' if text else 'binary_little_endian'
    header = ['ply', f'format {encoding} 1.0',
              f'element vertex {len(vertices)}',
              *(f'property float {name}' for name in 'x y z nx ny nz'.split()),
              f'element face {len(mesh.triangles)}',
              'property list uchar int vertex_indices', 'end_header', '']
    if text:
        body = (as_text('%f %f %f %f %f %f\n', vertices)
                + as_text('3 %d %d %d\n', mesh.triangles))
    else:
        faces = np.zeros(len(mesh.triangles), 'u1, 3<u4')
        faces['f0'], faces['f1'] = 3, mesh.triangles
        body = vertices.tobytes() + faces.tobytes()
    path.write_bytes('\n'.join(header).encode() + body)
    return path


def write_obj(path: Path, mesh: Mesh, normals: bool = True) -> Path:
    body = as_text('v %f %f %f\n', mesh.positions)
    if normals:
        body += as_text('vn %f %f %f\n', mesh.normals) + as_text(
            'f %d//%d %d//%d %d//%d\n', np.repeat(mesh.triangles + 1, 2, 1))
    else:
        body += as_text('f %d %d %d\n', mesh.triangles + 1)
    path.write_bytes(body)
    return path


def write_stl(path: Path, mesh: Mesh, text: bool = False) -> Path:
    corners = mesh.positions[mesh.triangles].reshape(-1, 9)
    if text:
        facet = ('facet normal 0 0 0\nouter loop\n' + 3 * 'vertex %f %f %f\n'
                 + 'endloop\nendfacet\n')
        path.write_bytes(b'solid\n' + as_text(facet, corners) + b'endsolid\n')
    else:
        facets = np.zeros(len(corners), '3<f4, 9<f4, <u2')
        facets['f1'] = corners
        path.write_bytes(struct.pack('<80xI', len(facets)) + facets.tobytes())
    return path


def write_glb(path: Path, arrays: list[Array], document: Json) -> Path:
    """Each array becomes an accessor, with an element for each row."""
    types = {1: 'SCALAR', 2: 'VEC2', 3: 'VEC3', 4: 'VEC4', 16: 'MAT4'}
    codes = {'uint8': 5121, 'uint32': 5125, 'float32': 5126}
    data, views, accessors = bytearray(), [], []
    for index, rows in enumerate(arrays):
        accessors.append({'bufferView': index, 'count': len(rows),
                          'type': types[rows[0].size],
                          'componentType': codes[rows.dtype.name]})
        views.append({'buffer': 0, 'byteOffset': len(data),
                      'byteLength': rows.nbytes})
        data += rows.tobytes()
    text = json.dumps({'asset': {'version': '2.0'}, 'accessors': accessors,
                       'buffers': [{'byteLength': len(data)}],
                       'bufferViews': views, **document}).encode()
    text += b' ' * (-len(text) % 4)
    path.write_bytes(
        struct.pack('<4sIII4s', b'glTF', 2, 28 + len(text) + len(data),
                    len(text), b'JSON')
        + text + struct.pack('<I4s', len(data), b'BIN') + data)
    return path


def write_mesh_glb(path: Path, mesh: Mesh, mode: int = 4) -> Path:
    """`mode` is glTF's: 0 shows each vertex, and 1 two edges in three."""
    primitive: Json = {'attributes': {'POSITION': 0, 'NORMAL': 1},
                       'mode': mode, **({'indices': 2} if mode else {})}
    indices = mesh.triangles[:, :2] if mode == 1 else mesh.triangles
    return write_glb(path, [mesh.positions, mesh.normals, indices.ravel()], {
        'meshes': [{'primitives': [primitive]}], 'nodes': [{'mesh': 0}]})


def write_tube(path: Path, triangles: int, morphs: bool = False) -> Path:
    """A tube that bends for two seconds, by 32 joints or a morph target."""
    joints, sides = 32, round(math.sqrt(triangles / 4))
    rings = triangles // (2 * sides) + 1
    height = np.repeat(np.linspace(0, joints - 1, rings), sides)
    angle = np.tile(np.arange(sides) * math.tau / sides, rings)
    x, z, zero = np.sin(angle), np.cos(angle), 0 * angle
    arrays = [np.stack([4 * x, height, 4 * z], -1).astype('<f4'),
              np.stack([x, zero, z], -1).astype('<f4'),
              join_rings(rings, sides)[:-2 * sides].ravel(),
              np.array([0, 2], '<f4')]
    attributes = {'POSITION': 0, 'NORMAL': 1}
    primitive: Json = {'attributes': attributes, 'indices': 2}
    document: Json = {'meshes': [{'primitives': [primitive]}]}
    if morphs:
        arrays += [np.array([0, 1], '<f4'),
                   np.stack([height**2 / 64, zero, zero], -1).astype('<f4')]
        primitive['targets'] = [{'POSITION': 5}]
        document['nodes'] = [{'mesh': 0}]
        targets = [{'node': 0, 'path': 'weights'}]
    else:
        below = np.minimum(np.floor(height), joints - 2)
        share = height - below
        binds = np.tile(np.eye(4, dtype='<f4').ravel(), (joints, 1))
        binds[:, 13] = -np.arange(joints)
        arrays += [np.array([[0, 0, -0.03, 1], [0, 0, 0.03, 1]], '<f4'),
                   np.stack([below, below + 1, zero, zero], -1).astype('u1'),
                   np.stack([1 - share, share, zero, zero], -1).astype('<f4'),
                   binds]
        attributes.update(JOINTS_0=5, WEIGHTS_0=6)
        chain: list[Json] = [{'translation': [0, 1, 0], 'children': [i + 1]}
                             for i in range(joints)]
        chain[-1]['children'] = []
        document['nodes'] = [*chain, {'mesh': 0, 'skin': 0}]
        document['skins'] = [{'joints': list(range(joints)),
                              'inverseBindMatrices': 7}]
        targets = [{'node': i, 'path': 'rotation'} for i in range(joints)]
    document['animations'] = [{
        'samplers': [{'input': 3, 'output': 4}],
        'channels': [{'sampler': 0, 'target': target} for target in targets]}]
    return write_glb(path, arrays, document)


def field_of_boxes(count: int, moving: int = 0) -> Json:
    """A square of boxes one unit apart, of which the first `moving` spin."""
    side = math.isqrt(count)
    nodes: list[Json] = [
        {'mesh': 'box', 'scale': 0.6, 'translation': [i % side, 0, i // side]}
        for i in range(count)]
    for node in nodes[:moving]:
        node['keyframes'] = [{'time': 0, 'rotation': [0, 0, 0]},
                             {'time': 2, 'rotation': [0, 360, 0]}]
    return {'meshes': {'box': {'shape': 'box'}}, 'nodes': nodes}


def write_json(path: Path, document: Json) -> Path:
    path.write_text(json.dumps(document))
    return path


def tiles(side: int, seed: int = 0) -> Image.Image:
    """A floor texture: 8 x 8 tiles of uneven tone with a fine grain."""
    noise, tile = np.random.default_rng(seed), side // 8
    tone = np.kron(noise.uniform(0.55, 0.9, (8, 8)), np.ones((tile, tile)))
    specks = noise.integers(0, 255, (side // 4, side // 4), np.uint8)
    grain = Image.fromarray(specks).resize((side, side), Image.BICUBIC)
    tone = tone + (np.asarray(grain) / 255 - 0.5) * 0.08
    joint = np.arange(side) % tile < tile // 32
    tone[joint] = tone[:, joint] = 0.3
    color = tone[..., None] * np.array([255, 243, 225])
    return Image.fromarray(color.astype(np.uint8))
