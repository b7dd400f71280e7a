"""The rows of `features`. Each makes its input in the working directory."""
import math
import random
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

import models
from measure import RAW, Command
from models import Json, Mesh

FRAMES = 13


class Row(NamedTuple):
    name: str
    unit: str
    sizes: tuple[int, int]
    arguments: Callable[[int], Command]  # of the program, for a size
    has_frames: bool = True  # times one frame of FRAMES, and not the process
    status: int = 0


knot_of = cache(models.knot_of)
tiles = cache(models.tiles)


def size_of(pixels: int) -> list[str]:
    ninth = math.isqrt(pixels // 144)
    return ['--size', f'{16 * ninth}x{9 * ninth}']


def file_of(source: Json | Path) -> Path:
    if isinstance(source, Path):
        return source
    return models.write_json(Path('scene.json'), source)


def thumbnail(source: Json | Path) -> Command:
    return ['render', file_of(source), '--size', '256x256',
            '--supersample', '1', *RAW]


def frames(source: Json | Path, *options: str, pixels: int = 1920 * 1080,
           output: Command = RAW) -> Command:
    return ['render', file_of(source), *size_of(pixels), '--supersample', '1',
            '--set', f'animation.frames={FRAMES}',
            '--set', 'animation.turntable.degrees=40', *output, *options]


@cache
def texture(name: str, side: int = 1024, **saving: Any) -> str:
    name = f'{side}-{name}'
    tiles(side).save(name, **saving)
    return name


def yard(lights: Json | None = None, **material: Any) -> Json:
    """Spinning rings on a floor that fills the picture, in one material."""
    rings = [{'mesh': 'ring', 'material': 'all', 'rotation': [60, 40 * i, 0],
              'translation': [1.6 * (i % 5 - 2), 0.7, 1.6 * (i // 5 - 2)]}
             for i in range(25)]
    return {'cameras': {'main': {'position': [0, 7, 7]}},
            'lights': lights or {'sun': {'direction': [0.4, -1, 0.3]}},
            'materials': {'all': {'color': '#c08060', **material}},
            'meshes': {'ring': {'shape': 'torus'}, 'flat': {'shape': 'plane'}},
            'nodes': [{'name': 'rings', 'children': rings},
                      {'mesh': 'flat', 'material': 'all', 'scale': 40}],
            'animation': {'turntable': {'node': 'rings'}}}


def lit_by(kind: str, shadow: bool = False) -> Json:
    return yard({'light': {'type': kind, 'position': [-2, 6, 1],
                           'direction': [0.4, -1, -0.2], 'shadow': shadow,
                           'intensity': 30 if kind in ('point', 'spot') else 1}
                 })


def textured(slots: str = 'texture', sampling: str = 'trilinear',
             **material: Any) -> Json:
    image = {'file': texture('tiles.png'), 'filter': sampling}
    return yard(uv_scale=4, **dict.fromkeys(slots.split(), image), **material)


def with_cookie(kind: str) -> Json:
    scene = lit_by(kind)
    scene['lights']['light']['cookie'] = texture('tiles.png')
    return scene


def bleeding() -> Json:
    scene = lit_by('directional', shadow=True)
    scene['materials']['all']['subsurface'] = 1
    return scene


def decals(count: int) -> Command:
    """However many they are, they cover as much of the floor."""
    rng = random.Random(0)
    return frames({**yard(), 'decals': [
        {'texture': texture('tiles.png'), 'scale': 8 / math.sqrt(count),
         'translation': [rng.uniform(-6, 6), 0, rng.uniform(-6, 4)]}
        for _ in range(count)]})


def graded() -> Json:
    inputs = np.indices((33, 33, 33)).reshape(3, -1)[::-1].T / 32
    np.savetxt('look.cube', inputs**0.8, '%.6f', header='LUT_3D_SIZE 33',
               comments='')
    return {**yard(), 'grade': {'vignette': 0.4, 'saturation': 1.2,
                                'contrast': 1.1, 'lut': 'look.cube'}}


def surrounded(width: int = 256, **environment: Any) -> Json:
    name = f'{width}.hdr'
    texels = np.array(tiles(width).convert('RGBA'))[:width // 2]
    texels[..., 3] = 128
    Path(name).write_bytes(
        b'#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y %d +X %d\n'
        % (width // 2, width) + texels.tobytes())
    return {**yard(), 'environment': {'file': name, **environment}}


def reflecting(**material: Any) -> Json:
    scene = yard()
    scene['materials']['floor'] = material
    scene['nodes'][1] = {'mesh': 'flat', 'material': 'floor', 'scale': 40,
                         'translation': [0, 0.4, 0]}
    return scene


def many_lights(count: int, **light: Any) -> Command:
    rng = random.Random(0)
    return frames(yard({
        f'light{i}': {'intensity': 30 / count, 'position': [
            rng.uniform(-8, 8), rng.uniform(1, 2), rng.uniform(-8, 5)],
            **light} for i in range(count)}), pixels=960 * 540)


def shadow_map(texels: int) -> Command:
    return frames(lit_by('directional'), '--set',
                  f'lights.light.shadow={{"size": {math.isqrt(texels)}}}',
                  pixels=480 * 270)


def sheets(count: int, crossing: bool = False, **material: Any) -> Command:
    """Planes that fill the picture: stacked, or all through one line."""
    nodes = [{'mesh': 'flat', 'material': 'all', 'scale': 40,
              **({'rotation': [0, 0, 30 * i / count]} if crossing else
                 {'translation': [0, -i / count, 0]})} for i in range(count)]
    return frames({**yard(**material), 'nodes': nodes, 'animation': {}},
                  pixels=480 * 270)


def slivers(count: int) -> Command:
    """Needles a pixel wide, that cross the picture in every direction."""
    rng = np.random.default_rng(0)
    tips = models.unit(rng.normal(size=(count, 2, 3)))
    beside = tips[:, 1:] + 0.002 * models.unit(rng.normal(size=(count, 1, 3)))
    positions = np.concatenate([tips, beside], 1).reshape(-1, 3).astype('<f4')
    triangles = np.arange(3 * count, dtype='<u4').reshape(-1, 3)
    return frames(models.write_mesh_glb(
        Path('slivers.glb'), Mesh(positions, positions, triangles)))


def rod(count: int) -> Command:
    """A slanting tube as CAD exports it: each triangle runs its length."""
    angle = np.tile(np.arange(count // 2) * 2 * math.tau / count, 2)
    along = np.repeat([-4.0, 4.0], count // 2)
    normals = np.stack([np.sin(angle), 0 * angle, np.cos(angle)], -1)
    positions = normals + along[:, None] * np.array([1, 0.6, -0.6])
    return frames(models.write_mesh_glb(Path('rod.glb'), Mesh(
        positions.astype('<f4'), normals.astype('<f4'),
        models.join_rings(2, count // 2)[:count])))


def knot_as(mode: int, triangles: int) -> Command:
    return frames(
        models.write_mesh_glb(Path('knot.glb'), knot_of(triangles), mode))


def tube(morphs: bool, triangles: int) -> Command:
    return frames(models.write_tube(Path('tube.glb'), triangles, morphs),
                  '--clip', '0')


def boxes(count: int, moving: int, shadow: bool = False) -> Command:
    side = math.sqrt(count)
    return frames({
        **models.field_of_boxes(count, moving),
        'cameras': {'main': {'position': [side / 2, side * 0.7, side * 1.5],
                             'target': [side / 2, 0, side / 2]}},
        'lights': {'sun': {'direction': [0.4, -1, -0.3], 'shadow': shadow}}})


def made(mesh: Json, **material: Any) -> Json:
    """One mesh that is made as it is loaded."""
    return {'meshes': {'made': mesh}, 'materials': {'all': material},
            'nodes': [{'mesh': 'made', 'material': 'all'}]}


def patch(triangles: int) -> Command:
    points = [[i % 4, i * i % 3, i // 4] for i in range(16)]
    return thumbnail(made({'bezier': [points],
                           'segments': math.isqrt(triangles // 2)}))


def subdivided(triangles: int) -> Command:
    levels = round(math.log(triangles / 12, 4))
    return thumbnail(made({'shape': 'box', 'subdivision': levels}))


def terrain(triangles: int) -> Command:
    heights = texture('tiles.png', math.isqrt(triangles // 2))
    return thumbnail(made({'terrain': heights}))


def displaced(triangles: int) -> Command:
    return thumbnail(made({'shape': 'plane', 'displacement': {
        'file': texture('tiles.png'),
        'edge_length': 2.01 / math.sqrt(triangles)}}))


def layered() -> Json:
    image = texture('tiles.png')
    return yard(layer_weights=image, layers=[
        {'texture': image, 'uv_scale': scale} for scale in (2, 3, 5, 7)])


def levels_of_detail(count: int) -> Command:
    side = math.isqrt(count)
    return frames({
        'cameras': {'main': {'position': [0, side / 8, side / 2]}},
        'meshes': {'fine': {'shape': 'sphere'}, 'coarse': {'shape': 'box'},
                   'ball': {'lod': [{'mesh': 'fine', 'min_pixels': 40},
                                    {'mesh': 'coarse'}]}},
        'nodes': [{'mesh': 'ball', 'translation':
                   [2 * (i % side) - side, 0, 2 * (i // side) - side]}
                  for i in range(count)]})


def many_meshes(count: int) -> Command:
    mesh = models.knot(32, 4, random.Random(0))
    return thumbnail(models.write_glb(
        Path('parts.glb'), [mesh.positions, mesh.triangles.ravel()] * count,
        {'meshes': [{'primitives': [{'attributes': {'POSITION': 2 * i},
                                     'indices': 2 * i + 1}]}
                    for i in range(count)],
         'nodes': [{'mesh': i, 'translation': [i % 100, 0, i // 100]}
                   for i in range(count)]}))


def model_row(name: str, file: str, write: Callable[[Path, Mesh], Path],
              most: int = 1_000_000) -> Row:
    return Row(f'load {name}', 'triangles', (most // 10, most),
               lambda n: thumbnail(write(Path(file), knot_of(n))), False)


def image_row(name: str, file: str, **saving: Any) -> Row:
    def arguments(texels: int) -> Command:
        scene = yard(texture=texture(file, math.isqrt(texels), **saving))
        return thumbnail(scene)
    return Row(f'load {name}', 'texels', (512**2, 2048**2), arguments, False)


def sparks(count: int) -> Command:
    return frames({'nodes': [{'particles': {
        'rate': count / 2, 'size': 0.02, 'alpha_mode': 'add'}}]})


def pixel_row(name: str, scene: Callable[[], Json], *options: str,
              output: Command = RAW) -> Row:
    return Row(name, 'pixels', (640 * 360, 1920 * 1080),
               lambda n: frames(scene(), *options, pixels=n, output=output))


def diff_row(name: str, *options: str) -> Row:
    def arguments(pixels: int) -> Command:
        side = math.isqrt(pixels)
        return ['diff', texture('tiles.png', side),
                texture('tiles.jpg', side), *options]
    return Row(f'diff {name}', 'pixels', (512**2, 2048**2), arguments, False,
               status=1)


PBR_MAPS = ('texture normal_texture metallic_roughness_texture '
            'occlusion_texture emissive_texture')
FINISHES: Json = {'clearcoat': 1, 'sheen': '#ffffff', 'iridescence': 1,
                  'anisotropy': 1, 'transmission': 1}
NODES, TRIANGLES = (10_000, 100_000), (100_000, 1_000_000)

ROWS = [
    model_row('glb', 'knot.glb', models.write_mesh_glb),
    model_row('ply', 'knot.ply', models.write_ply),
    model_row('ply text', 'knot.ply', partial(models.write_ply, text=True)),
    model_row('obj', 'knot.obj', models.write_obj),
    model_row('obj, no normals', 'knot.obj',
              partial(models.write_obj, normals=False)),
    model_row('stl', 'knot.stl', models.write_stl),
    model_row('stl text', 'knot.stl', partial(models.write_stl, text=True),
              most=300_000),
    Row('load glb parts', 'meshes', (1000, 10_000), many_meshes, False),
    Row('load scene', 'nodes', NODES,
        lambda n: thumbnail(models.field_of_boxes(n)), False),
    image_row('png', 'tiles.png'),
    image_row('jpeg', 'tiles.jpg'),
    image_row('progressive jpeg', 'scans.jpg', progressive=True),
    image_row('webp', 'tiles.webp', method=0),
    image_row('tga', 'tiles.tga'),
    image_row('bmp', 'tiles.bmp'),
    Row('load hdr', 'texels', (512 * 256, 2048 * 1024),
        lambda n: thumbnail(surrounded(math.isqrt(2 * n))), False),

    *(pixel_row(f'msaa {n}', yard, '--msaa', str(n))
      for n in (1, 2, 4, 8, 16)),
    *(pixel_row(f'supersample {n}', yard, '--supersample', str(n))
      for n in (2, 3)),
    *(pixel_row(f'material {kind}', partial(yard, type=kind))
      for kind in ('unlit', 'phong', 'pbr')),
    *(pixel_row(f'material {key}', partial(yard, **{key: value}))
      for key, value in FINISHES.items()),
    pixel_row('material toon', partial(yard, type='toon')),
    pixel_row('material matcap', partial(textured, 'matcap', type='matcap')),
    pixel_row('material blinn', partial(yard, type='phong', highlight='blinn',
                                        specular='#ffffff')),
    *(pixel_row(f'shading {name}', partial(yard, shading=name))
      for name in ('flat', 'gouraud')),
    pixel_row('bump', partial(textured, 'height_texture')),
    pixel_row('parallax', partial(textured, 'height_texture', parallax=True)),
    pixel_row('subsurface', bleeding),
    pixel_row('light map', partial(textured, 'light_map')),
    *(pixel_row(f'cookie {kind}', partial(with_cookie, kind))
      for kind in ('directional', 'point', 'spot')),
    Row('decals', 'decals', (16, 1024), decals),
    pixel_row('material, five maps', partial(textured, PBR_MAPS)),
    *(pixel_row(f'filter {name}', partial(textured, sampling=name))
      for name in ('nearest', 'bilinear', 'trilinear')),
    pixel_row('filter anisotropic', textured,
              '--set', 'output.anisotropic_filtering=16'),
    *(pixel_row(f'tonemap {name}', yard, '--set', f'output.tonemap={name}')
      for name in ('neutral', 'aces')),
    *(pixel_row(key.replace('_', ' '), yard, '--set', f'{key}=true')
      for key in ('depth_of_field', 'motion_blur', 'bloom')),
    pixel_row('grade', graded),
    pixel_row('overlay', yard, '--set', 'overlays=[{"text": "{frame}"}]'),
    pixel_row('light environment', surrounded),
    *(pixel_row(f'light {kind}', partial(lit_by, kind))
      for kind in ('ambient', 'directional', 'point', 'spot')),
    *(pixel_row(f'shadow {kind}', partial(lit_by, kind, shadow=True))
      for kind in ('directional', 'spot')),
    Row('shadow map', 'texels', (1024**2, 4096**2), shadow_map),
    Row('lights with a range', 'lights', (16, 256),
        partial(many_lights, type='point', range=2.5)),
    Row('lights, spots', 'lights', (16, 256),
        partial(many_lights, type='spot', outer_angle=30)),
    Row('lights with no range', 'lights', (16, 256),
        partial(many_lights, type='point')),
    pixel_row('sky-fog', yard, '--set', 'sky={}', '--set', 'fog.falloff=2'),
    pixel_row('mirror', partial(reflecting, mirror=0.3)),
    pixel_row('water', partial(reflecting, water=True)),
    pixel_row('lines wireframe', yard, '--wireframe'),
    pixel_row('lines bresenham', yard, '--set', 'wireframe.style=bresenham'),
    pixel_row('lines outline', yard, '--outline'),
    pixel_row('section', yard, '--set',
              'sections.a={"normal": [0.02, 1, 0], "position": [0, 0.7, 0]}'),
    Row('particles', 'particles', (10_000, 100_000), sparks),
    pixel_row('masked', partial(textured, 'opacity_texture', alpha_mode='mask',
                                alpha_cutoff=0.7)),
    pixel_row('blended', partial(yard, opacity=0.5)),
    Row('layers, solid', 'layers', (8, 64), sheets),
    Row('layers, blended', 'layers', (8, 64), partial(sheets, opacity=0.1)),
    Row('layers, crossing', 'layers', (8, 64),
        partial(sheets, crossing=True, opacity=0.1)),

    Row('triangles', 'triangles', TRIANGLES, partial(knot_as, 4)),
    Row('lines', 'lines', TRIANGLES, partial(knot_as, 1)),
    Row('points', 'points', (50_000, 500_000), lambda n: knot_as(0, 2 * n)),
    Row('thin, scattered', 'triangles', (1000, 10_000), slivers),
    Row('thin, side by side', 'triangles', (1000, 10_000), rod),
    Row('skinning', 'triangles', TRIANGLES, partial(tube, False)),
    Row('morphing', 'triangles', TRIANGLES, partial(tube, True)),
    Row('bezier', 'triangles', (2**17, 2**21), patch, False),
    Row('subdivision', 'triangles', (12 * 4**7, 12 * 4**9), subdivided, False),
    Row('terrain', 'triangles', (2**17, 2**21), terrain, False),
    pixel_row('terrain layers', layered),
    Row('displacement', 'triangles', (2**17, 2**21), displaced, False),
    Row('lod', 'nodes', NODES, levels_of_detail),
    Row('nodes, still', 'nodes', NODES, lambda n: boxes(n, 0)),
    Row('nodes, one moving', 'nodes', NODES, lambda n: boxes(n, 1)),
    Row('nodes, moving', 'nodes', NODES, lambda n: boxes(n, n)),
    Row('nodes, moving shadows', 'nodes', NODES, lambda n: boxes(n, n, True)),

    *(pixel_row(f'write {name}', textured,
                output=['--format', name, '-o', 'bench-frames/'])
      for name in 'raw png apng gif sheet y4m depth pfm normals ids'.split()),
    diff_row('exact'),
    diff_row('with a picture', '-o', 'diff.png'),
    diff_row('antialiasing', '--ignore-antialiasing'),
    diff_row('ssim', '--metric', 'ssim'),
    diff_row('flip', '--metric', 'flip'),
]
