library_sources += files(
  'curve.c',
  'framing.c',
  'graph.c',
  'material.c',
  'missing.c',
  'node_path.c',
  'pose.c',
  'prepare.c',
  'rotation.c',
  'scene.c',
  'track.c',
)
