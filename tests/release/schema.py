#!/usr/bin/python3
"""Holds the JSON Schema against the scenes and the loader.

Usage: schema.py TESSERA
"""
import json
import re
import subprocess
import sys
import unittest
from pathlib import Path

from jsonschema import Draft7Validator
from jsonschema.exceptions import best_match

SOURCE = Path(__file__).resolve().parents[2]
TESSERA = sys.argv.pop(1)

WRONG = """
[]
{"camreas": {}}
{"$schema": 7}
{"output": true}
{"output": {"width": 0}}
{"output": {"width": 1.5}}
{"output": {"width": "64"}}
{"output": {"width": 1000000}}
{"output": {"msaa": 3}}
{"output": {"tonemap": "filmic"}}
{"output": {"background": "#fff"}}
{"ground": "yes"}
{"nodes": {}}
{"nodes": [{"children": [{"translation": [1, 2]}]}]}
{"nodes": [{"scale": [1, 2, "3"]}]}
{"nodes": [{"keyframes": [{"scale": 2}]}]}
{"nodes": [{"keyframes": [{"time": 0, "frame": 0, "scale": 2}]}]}
{"nodes": [{"keyframes": [{"time": 0, "mesh": "box"}]}]}
{"cameras": {"main": {"position": [0, 0, 5], "fov": 180}}}
{"cameras": {"main": {"position": [0, 0, 5], "height": 2}}}
{"materials": {"m": {"color": "transparent"}}}
{"materials": {"m": {"color": [1, 1, -1]}}}
{"materials": {"m": {"shininess": 8}}}
{"materials": {"m": {"texture": {"filter": "nearest"}}}}
{"meshes": {"m": {"shape": "box", "file": "a.obj"}}}
{"meshes": {"m": {"shape": "box", "radius": 1}}}
{"meshes": {"m": {"shape": "box", "indices": [0, 1, 2]}}}
"""

RIGHT = """
{}
{"$schema": "./scene.schema.json", "version": 1}
{"output": {"background": "transparent", "msaa": 16}, "ground": false}
{"nodes": [{"scale": 2, "keyframes": [{"frame": 0, "scale": [1, 2, 3]}]}]}
{"materials": {"m": {"type": "unlit", "shininess": 8, "color": "#AbCdEf"}}}
{"meshes": {"m": {"shape": "sphere", "radius": 1}}}
"""


def tessera(*words, scene=None):
    return subprocess.run([TESSERA, *words], input=scene, text=True,
                          capture_output=True)


def parse(text):
    """Reads JSON that may have comments."""
    return json.loads(re.sub(r'("(?:\\.|[^"\\])*")|//[^\n]*|/\*.*?\*/',
                             lambda match: match[1] or "", text, flags=re.S))


def manual_examples():
    for page in sorted(SOURCE.glob("docs/*.md")):
        for text in re.findall(r"```json\n(\{.*?)```", page.read_text(), re.S):
            if re.search(r'"(meshes|materials|lights|output)":', text):
                yield page.name, text


class Schema(unittest.TestCase):
    schema = json.loads(tessera("schema").stdout)
    validator = Draft7Validator(schema)

    def assert_passes(self, name, text):
        with self.subTest(name):
            error = best_match(self.validator.iter_errors(parse(text)))
            if error:
                self.fail(f"{list(error.absolute_path)}: {error.message}")

    def test_it_is_a_schema(self):
        Draft7Validator.check_schema(self.schema)
        width = self.schema["definitions"]["output"]["properties"]["width"]
        self.assertEqual(width["default"], 1280)

    def test_every_scene_passes(self):
        paths = [path for folder in ("scenes", "tests")
                 for path in (SOURCE / folder).rglob("*.json")
                 if "fuzz" not in path.relative_to(SOURCE).parts]
        self.assertGreater(len(paths), 20)
        for path in paths:
            self.assert_passes(path, path.read_text())
        self.assert_passes("init", tessera("init", "-").stdout)

    def test_the_examples_in_the_manual_pass(self):
        examples = list(manual_examples())
        self.assertGreater(len(examples), 5)
        for name, text in examples:
            self.assert_passes(name, text)

    def test_it_agrees_with_the_loader(self):
        for scenes, is_right in (RIGHT, True), (WRONG, False):
            for scene in scenes.strip().splitlines():
                with self.subTest(scene):
                    self.assertEqual(
                        self.validator.is_valid(parse(scene)), is_right)
                    self.assertEqual(
                        tessera("info", "-", scene=scene).returncode,
                        0 if is_right else 2)


unittest.main()
