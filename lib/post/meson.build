library_sources += files(
  'bloom.c',
  'channels.c',
  'defocus.c',
  'fringes.c',
  'lettering.c',
  'overlays.c',
  'streaks.c',
)

kernel_sources += files(
  'bloom_rows.c',
  'defocus_block.c',
  'develop.c',
  'film_depths.c',
  'film_tile.c',
  'hdr_tile.c',
  'ink.c',
  'keep_blurred.c',
  'kernels.c',
  'resolve.c',
  'streak_block.c',
)
