"""Runs commands and times them. Needs GNU time."""
import argparse
import os
import resource
import subprocess
import sys
import time
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

Command = Sequence[str | Path]
CORES = len(os.sched_getaffinity(0))
MIB = 2**20
RAW = ['--format', 'raw', '-o', '-']
HELMET = 'gltf/DamagedHelmet/glTF-Binary/DamagedHelmet.glb'


class Cost(NamedTuple):
    wall: float  # milliseconds
    cpu: float  # milliseconds, user and system
    peak: float  # bytes, of the largest process


def children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run(*commands: Command, status: int = 0) -> Cost:
    """Runs the commands side by side. Each must exit with `status`."""
    wall, cpu = time.perf_counter(), children_cpu()
    # A child of ours would start with our own peak memory.
    children = [subprocess.Popen(['time', '-q', '-f', r'\n%M', *command],
                                 stdout=subprocess.DEVNULL,
                                 stderr=subprocess.PIPE, text=True)
                for command in commands]
    logs = [child.communicate()[1] for child in children]
    wall, cpu = time.perf_counter() - wall, children_cpu() - cpu
    for command, child, log in zip(commands, children, logs):
        if child.returncode != status:
            said = log.rstrip().rpartition('\n')[0]
            sys.exit(f'{" ".join(map(str, command))}: exit status '
                     f'{child.returncode}\n{said}')
    peak = max(int(log.split()[-1]) for log in logs)
    return Cost(1000 * wall, 1000 * cpu, 1024 * peak)


def least(costs: Iterable[Cost]) -> Cost:
    """Other work on the machine only ever adds time."""
    walls, cpus, peaks = zip(*costs)
    return Cost(min(walls), min(cpus), max(peaks))


def best(command: Command, rounds: int, status: int = 0) -> Cost:
    return least(run(command, status=status) for _ in range(rounds))


def per_frame(render: Command, frames: int, rounds: int,
              after: int = 1) -> Cost:
    """What each frame but the first `after` adds to a render of `frames`."""
    start = best([*render, '--frames', f'0:{after - 1}'], max(rounds, 2))
    whole = best(render, rounds)
    return Cost((whole.wall - start.wall) / (frames - after),
                (whole.cpu - start.cpu) / (frames - after), whole.peak)


def mesa_environment(prefix: str) -> dict[str, str]:
    """Makes EGL use the Mesa that is installed under `prefix`."""
    return {'LD_LIBRARY_PATH': f'{prefix}/lib',
            '__EGL_VENDOR_LIBRARY_FILENAMES':
                f'{prefix}/share/glvnd/egl_vendor.d/50_mesa.json'}


def make_parser(description: str | None) -> argparse.ArgumentParser:
    return argparse.ArgumentParser(
        description=description,
        formatter_class=argparse.RawDescriptionHelpFormatter)


def add_corpus_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        '--corpus', type=lambda name: Path(name).resolve(),
        default=os.environ.get('TESSERA_CORPUS'),
        help='a folder whose gltf/ holds the glTF sample models; '
             'default: $TESSERA_CORPUS')
