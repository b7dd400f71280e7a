"""The turntable of `targets`, as a pyrender user would write it.

Usage: python pyrender_turntable.py SCENE.json FOLDER
"""
import json
import math
import sys
from pathlib import Path

import numpy as np
import pyrender
import trimesh
from PIL import Image
from trimesh.geometry import align_vectors
from trimesh.transformations import rotation_matrix, translation_matrix


def main() -> None:
    # pyrender uses this name, which NumPy 2 has dropped.
    setattr(np, 'infty', np.inf)
    spec, folder = json.loads(Path(sys.argv[1]).read_text()), Path(sys.argv[2])
    camera, sun = spec['cameras']['main'], spec['lights']['sun']
    subject, floor = spec['nodes']
    scene = pyrender.Scene(
        bg_color=[0, 0, 0, 1],
        ambient_light=[spec['lights']['sky']['intensity']] * 3)
    model = trimesh.load(spec['meshes']['model']['file'])
    node = scene.add(pyrender.Mesh.from_trimesh(model.dump()))
    scene.add(pyrender.Mesh.from_trimesh(
        trimesh.creation.box([floor['scale'], 1e-3, floor['scale']]),
        smooth=False))
    scene.add(pyrender.DirectionalLight(intensity=math.pi),
              pose=align_vectors([0, 0, -1], sun['direction']))
    _, up, back = np.subtract(camera['position'], camera['target'])
    scene.add(pyrender.PerspectiveCamera(math.radians(camera['fov'])),
              pose=translation_matrix(camera['position'])
              @ rotation_matrix(-math.atan2(up, back), [1, 0, 0]))
    renderer = pyrender.OffscreenRenderer(spec['output']['width'],
                                          spec['output']['height'])
    frames = spec['animation']['frames']
    folder.mkdir(exist_ok=True)
    for frame in range(frames):
        scene.set_pose(node, translation_matrix(subject['translation'])
                       @ rotation_matrix(math.tau * frame / frames, [0, 1, 0]))
        color, _ = renderer.render(
            scene, pyrender.RenderFlags.SHADOWS_DIRECTIONAL)
        Image.fromarray(color).save(folder / f'{frame:04}.png')


main()
