library_sources += files(
  'apng.c',
  'gif.c',
  'png.c',
  'raw.c',
  'sheet.c',
  'table.c',
  'timing.c',
  'y4m.c',
)
