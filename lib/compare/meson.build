library_sources += files(
  'antialiasing.c',
  'compare.c',
  'drawing.c',
  'exact.c',
  'goldens.c',
  'pixel_map.c',
)

kernel_sources += files(
  'tally.c',
)
