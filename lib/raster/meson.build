library_sources += files(
  'clip.c',
  'draw_tree.c',
  'view.c',
)

kernel_sources += files(
  'cluster.c',
  'large_triangle.c',
  'peel.c',
  'read_back.c',
  'small_triangles.c',
  'sort_layers.c',
  'strokes.c',
  'tile.c',
  'traverse.c',
)
