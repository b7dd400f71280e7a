library_sources += files(
  'arena.c',
  'error.c',
  'file.c',
  'file_set.c',
  'folder.c',
  'linear.c',
  'maths.c',
  'memory.c',
  'names.c',
  'tolerance.c',
  'warnings.c',
  'writer.c',
)
