library_sources += files(
  'apng.c',
  'data_png.c',
  'gif.c',
  'hdr.c',
  'pfm.c',
  'png.c',
  'raw.c',
  'sheet.c',
  'table.c',
  'timing.c',
  'y4m.c',
)
