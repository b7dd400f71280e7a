library_sources += files(
  'bvh.c',
  'clusters.c',
  'fans.c',
  'normals.c',
  'smooth.c',
  'tangents.c',
  'weld.c',
)
