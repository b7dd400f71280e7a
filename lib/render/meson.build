library_sources += files(
  'backdrop.c',
  'blank.c',
  'data.c',
  'dependencies.c',
  'destination.c',
  'encoding.c',
  'extension.c',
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
  'shadows.c',
  'sources.c',
  'viewpoints.c',
)

kernel_sources += files(
  'stages.c',
)

subdir('format')
