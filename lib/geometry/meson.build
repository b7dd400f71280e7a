library_sources += files(
  'bend.c',
  'bvh.c',
  'clusters.c',
  'fans.c',
  'normals.c',
  'polygon.c',
  'refit.c',
  'shapes.c',
  'smooth.c',
  'tangents.c',
  'topology.c',
  'weld.c',
)
