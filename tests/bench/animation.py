#!/usr/bin/python3
"""Times frames of moving scenes against the same scenes standing still.

Usage: tests/bench/animation.py PROGRAM [MODEL...]
Each MODEL plays its first clip. Loading and framing are timed apart.
"""
import json
import math
import resource
import subprocess
import sys
import tempfile
import time
from array import array
from pathlib import Path
from typing import Any

Json = dict[str, Any]
FRAMES, ROUNDS, NODES = 60, 3, 100_000
RINGS, SIDES, JOINTS = 1000, 500, 32


def tube_arrays() -> list[tuple[str, 'array[Any]']]:
    positions, normals, weights = array('f'), array('f'), array('f')
    joints, indices = array('B'), array('I')
    for ring in range(RINGS + 1):
        height = ring / RINGS * (JOINTS - 1)
        joint = min(int(height), JOINTS - 2)
        for side in range(SIDES):
            angle = side / SIDES * math.tau
            x, z = math.sin(angle), math.cos(angle)
            positions.extend((4 * x, height, 4 * z))
            normals.extend((x, 0, z))
            joints.extend((joint, joint + 1, 0, 0))
            weights.extend((joint + 1 - height, height - joint, 0, 0))
            a, b = ring * SIDES + side, ring * SIDES + (side + 1) % SIDES
            if ring < RINGS:
                indices.extend((a, b, a + SIDES, b, b + SIDES, a + SIDES))
    binds = array('f')
    for joint in range(JOINTS):
        binds.extend((1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -joint, 0, 1))
    return [('VEC3', positions), ('VEC3', normals), ('VEC4', joints),
            ('VEC4', weights), ('SCALAR', indices), ('MAT4', binds),
            ('SCALAR', array('f', (0, 2))),
            ('VEC4', array('f', (0, 0, -0.03, 1, 0, 0, 0.03, 1)))]


def write_tube(folder: Path) -> Path:
    """A million triangles on a chain of joints."""
    data, views, accessors = bytearray(), [], list[Json]()
    for kind, numbers in tube_arrays():
        width = {'SCALAR': 1, 'VEC3': 3, 'VEC4': 4, 'MAT4': 16}[kind]
        code = {'B': 5121, 'I': 5125, 'f': 5126}[numbers.typecode]
        accessors.append({'bufferView': len(accessors), 'type': kind,
                          'componentType': code,
                          'count': len(numbers) // width})
        views.append({'buffer': 0, 'byteOffset': len(data),
                      'byteLength': len(numbers) * numbers.itemsize})
        data += numbers.tobytes()
    (folder / 'tube.bin').write_bytes(data)
    chain: list[Json] = [{'translation': [0, 1, 0], 'children': [joint + 1]}
                         for joint in range(JOINTS)]
    chain[-1]['children'] = []
    attributes = {'POSITION': 0, 'NORMAL': 1, 'JOINTS_0': 2, 'WEIGHTS_0': 3}
    path = folder / 'million.gltf'
    path.write_text(json.dumps({
        'asset': {'version': '2.0'},
        'buffers': [{'uri': 'tube.bin', 'byteLength': len(data)}],
        'bufferViews': views, 'accessors': accessors,
        'meshes': [{'primitives': [{'attributes': attributes, 'indices': 4}]}],
        'nodes': chain + [{'mesh': 0, 'skin': 0}],
        'skins': [{'joints': list(range(JOINTS)), 'inverseBindMatrices': 5}],
        'animations': [{
            'samplers': [{'input': 6, 'output': 7}],
            'channels': [{'sampler': 0,
                          'target': {'node': joint, 'path': 'rotation'}}
                         for joint in range(JOINTS)]}]}))
    return path


def write_boxes(folder: Path, moving: int) -> Path:
    nodes: list[Json] = [
        {'mesh': 'box', 'scale': 0.6, 'translation': [i % 316, 0, i // 316]}
        for i in range(NODES)]
    for node in nodes[:moving]:
        node['keyframes'] = [{'time': 0, 'rotation': [0, 0, 0]},
                             {'time': 2, 'rotation': [0, 360, 0]}]
    path = folder / f'{moving}-of-{NODES}.json'
    path.write_text(json.dumps({'meshes': {'box': {'shape': 'box'}},
                                'nodes': nodes}))
    return path


def run(command: list[str]) -> tuple[float, float]:
    """The least wall and CPU milliseconds of some rounds."""
    def cpu() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    walls, cpus = [], []
    for _ in range(ROUNDS):
        wall_before, cpu_before = time.monotonic(), cpu()
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL,
                       stderr=subprocess.DEVNULL)
        walls.append(time.monotonic() - wall_before)
        cpus.append(cpu() - cpu_before)
    return 1000 * min(walls), 1000 * min(cpus)


def report(program: str, path: Path) -> None:
    command = [program, 'render', str(path), '--size', '1920x1080',
               '--format', 'raw', '-o', '-',
               '--set', f'animation.frames={FRAMES}']
    if path.suffix != '.json':
        command += ['--clip', '0']
    row = f'{path.stem:18}'
    for options in ([], ['--time', '1']):
        first = run(command + options + ['--frames', '0'])
        whole = run(command + options)
        wall, cpu = ((whole[i] - first[i]) / (FRAMES - 1) for i in (0, 1))
        row += f'{first[1]:11.0f}{wall:7.1f}{cpu:7.1f}'
    print(row, flush=True)


def main() -> None:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    print(f'Milliseconds at 1920x1080, for {FRAMES} frames')
    print(f'{"":18}{"moving":>25}{"held still":>25}')
    print(f'{"":18}' + 2 * f'{"first, cpu":>11}{"wall":>7}{"cpu":>7}')
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for path in [*map(Path, sys.argv[2:]), write_tube(folder),
                     write_boxes(folder, 1), write_boxes(folder, NODES)]:
            report(sys.argv[1], path)


if __name__ == '__main__':
    main()
