library_sources += files(
  'blank.c',
  'dependencies.c',
  'data.c',
  'destination.c',
  'encoding.c',
  'inputs.c',
  'isa.c',
  'layout.c',
  'owners.c',
  'pass.c',
  'recipe.c',
  'renderer.c',
  'resume.c',
  'sequence.c',
  'shadow_fit.c',
  'sources.c',
)

kernel_sources += files(
  'stages.c',
)

subdir('format')
