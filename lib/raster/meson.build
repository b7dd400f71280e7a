library_sources += files(
  'clip.c',
  'draw_tree.c',
  'view.c',
)

kernel_sources += files(
  'cluster.c',
  'layers.c',
  'read_back.c',
  'tile.c',
  'traverse.c',
  'triangle.c',
)
