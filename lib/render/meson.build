library_sources += files(
  'isa.c',
  'pass.c',
  'renderer.c',
  'shadow_fit.c',
)

kernel_sources += files(
  'stages.c',
)
