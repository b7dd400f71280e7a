library_sources += files(
  'antialiasing.c',
  'compare.c',
  'diff_files.c',
  'diff_folders.c',
  'drawing.c',
  'exact.c',
  'goldens.c',
  'metrics.c',
  'pixel_map.c',
)

kernel_sources += files(
  'flip.c',
  'kernels.c',
  'planes.c',
  'ssim.c',
  'tally.c',
)
