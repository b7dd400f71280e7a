library_sources += files(
  'fans.c',
  'normals.c',
  'smooth.c',
  'tangents.c',
  'weld.c',
)
