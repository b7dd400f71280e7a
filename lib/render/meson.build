library_sources += files(
  'destination.c',
  'encoding.c',
  'inputs.c',
  'isa.c',
  'layout.c',
  'owners.c',
  'pass.c',
  'renderer.c',
  'sequence.c',
  'shadow_fit.c',
)

kernel_sources += files(
  'stages.c',
)

subdir('format')
