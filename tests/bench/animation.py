#!/usr/bin/python3
"""Times frames of moving scenes against the same scenes standing still.

Usage: tests/bench/animation.py PROGRAM [MODEL...]
Each MODEL plays its first clip. Loading and framing are timed apart.
"""
import sys
import tempfile
from pathlib import Path

from measure import best
from models import field_of_boxes, write_json, write_tube

FRAMES, ROUNDS, NODES = 60, 3, 100_000


def report(program: str, path: Path) -> None:
    command = [program, 'render', str(path), '--size', '1920x1080',
               '--format', 'raw', '-o', '-',
               '--set', f'animation.frames={FRAMES}']
    if path.suffix != '.json':
        command += ['--clip', '0']
    row = f'{path.stem:18}'
    for options in ((), ('--time', '1')):
        first = best([*command, *options, '--frames', '0'], ROUNDS)
        whole = best([*command, *options], ROUNDS)
        wall, cpu = ((whole[i] - first[i]) / (FRAMES - 1) for i in (0, 1))
        row += f'{first.cpu:11.0f}{wall:7.1f}{cpu:7.1f}'
    print(row, flush=True)


def main() -> None:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    print(f'Milliseconds at 1920x1080, for {FRAMES} frames')
    print(f'{"":18}{"moving":>25}{"held still":>25}')
    print(f'{"":18}' + 2 * f'{"first, cpu":>11}{"wall":>7}{"cpu":>7}')
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        paths = [*map(Path, sys.argv[2:]),
                 write_tube(folder / 'million.glb', 1_000_000),
                 *(write_json(folder / f'{moving}-of-{NODES}.json',
                              field_of_boxes(NODES, moving))
                   for moving in (1, NODES))]
        for path in paths:
            report(sys.argv[1], path)


if __name__ == '__main__':
    main()
