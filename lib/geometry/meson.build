library_sources += files(
  'bvh.c',
  'clusters.c',
  'fans.c',
  'normals.c',
  'polygon.c',
  'smooth.c',
  'tangents.c',
  'weld.c',
)
