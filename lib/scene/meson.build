library_sources += files(
  'framing.c',
  'graph.c',
  'material.c',
  'pose.c',
  'prepare.c',
  'scene.c',
)
