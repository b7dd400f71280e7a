library_sources += files(
  'antialiasing.c',
  'compare.c',
  'diff_animation.c',
  'diff_files.c',
  'diff_folders.c',
  'drawing.c',
  'golden_check.c',
  'golden_files.c',
  'golden_set.c',
  'golden_stale.c',
  'golden_unused.c',
  'metrics.c',
  'pixel_map.c',
)

subdir('report')

kernel_sources += files(
  'flip.c',
  'kernels.c',
  'planes.c',
  'ssim.c',
  'tally.c',
)
