kernel_sources += files(
  'hdr_tile.c',
  'resolve.c',
)
