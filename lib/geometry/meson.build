library_sources += files(
  'bvh.c',
  'clusters.c',
  'fans.c',
  'normals.c',
  'polygon.c',
  'shapes.c',
  'smooth.c',
  'tangents.c',
  'topology.c',
  'weld.c',
)
