library_sources += files(
  'graph.c',
  'material.c',
  'scene.c',
)
