library_sources += files(
  'exact.c',
  'goldens.c',
)
