kernel_sources += files(
  'resolve.c',
)
