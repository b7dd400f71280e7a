library_sources += files(
  'png.c',
  'raw.c',
  'table.c',
)
