#!/usr/bin/python3
"""Presses Tab in real shells. Usage: shells.py TESSERA"""
import os
import pty
import re
import select
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

TESSERA = os.path.abspath(sys.argv.pop(1))

# What is typed before Tab, and the words that the command then has.
CASES = {
    "ren": "render",
    "--v": "--version",
    "help di": "help|diff",
    "render --tur": "render|--turntable",
    "render --gol": "render|--gol",
    "check --gol": "check|--golden",
    "check --golden s": "check|--golden|shots",
    "render --tonemap ne": "render|--tonemap|neutral",
    "render --tonemap=a": "render|--tonemap=aces",
    "render --format y": "render|--format|y4m",
    "render --view=i": "render|--view=iso",
    "render --background t": "render|--background|transparent",
    "render --size my": "render|--size|my",
    "render --ground my": "render|--ground|my chair.glb",
    "render -o sc": "render|-o|scene.json",
    "render --environment=sc": "render|--environment=scene.json",
    "diff a.png b.png --metric f": "diff|a.png|b.png|--metric|flip",
    "completion z": "completion|zsh",
}


class Completion(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        (self.folder / "shots").mkdir()
        (self.folder / "scene.json").touch()
        (self.folder / "my chair.glb").touch()

    def write_script(self, shell):
        (self.folder / "_tessera").write_bytes(
            subprocess.check_output([TESSERA, "completion", shell]))

    def wait_for(self, terminal, pattern):
        seen = b""
        while not (match := re.search(pattern, seen, re.S)):
            self.assertTrue(select.select([terminal], [], [], 60)[0], seen)
            seen += os.read(terminal, 4096)
        return match

    def try_cases(self, command, setup):
        terminal, other_end = pty.openpty()
        shell = subprocess.Popen(
            ["setsid", "--ctty", *command], cwd=self.folder,
            stdin=other_end, stdout=other_end, stderr=other_end,
            env={"PATH": os.defpath, "HOME": self.folder, "TERM": "dumb"})
        os.close(other_end)
        self.addCleanup(os.close, terminal)
        self.addCleanup(shell.wait)
        self.addCleanup(shell.kill)
        os.write(terminal, setup.encode() + b"; PS1=ready$((1))\n")
        self.wait_for(terminal, rb"ready1")
        os.write(terminal, b"tessera() { local IFS='|';"
                           b" echo \"$((1))<$*>\"; }; tessera\n")
        self.wait_for(terminal, rb"1<>.*ready1")
        for typed, expected in CASES.items():
            with self.subTest(typed):
                os.write(terminal, f"tessera {typed}\t\n".encode())
                words = self.wait_for(terminal, rb"1<(.*?)>.*ready1")[1]
                # zsh ends an option with =, and bash a folder with /.
                self.assertEqual(words.decode().rstrip("=/"), expected)

    def test_bash(self):
        self.write_script("bash")
        self.try_cases(["bash", "--norc"], "source _tessera")

    def test_zsh_from_fpath(self):
        self.write_script("zsh")
        self.try_cases(["zsh", "-f"],
                       "fpath=(~ $fpath); autoload compinit; compinit -u -D")

    def test_zsh_sourced(self):
        self.write_script("zsh")
        self.try_cases(["zsh", "-f"],
                       "autoload compinit; compinit -u -D; source ./_tessera")


unittest.main()
