library_sources += files(
  'framing.c',
  'graph.c',
  'material.c',
  'missing.c',
  'node_path.c',
  'pose.c',
  'prepare.c',
  'scene.c',
)
