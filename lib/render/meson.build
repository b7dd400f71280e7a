library_sources += files(
  'backdrop.c',
  'blank.c',
  'darkroom.c',
  'data.c',
  'dependencies.c',
  'destination.c',
  'encoding.c',
  'extension.c',
  'floor_shade.c',
  'inputs.c',
  'isa.c',
  'job.c',
  'later_pose.c',
  'layout.c',
  'occlusion.c',
  'occlusion_picture.c',
  'owners.c',
  'pass.c',
  'plan_view.c',
  'recipe.c',
  'reflections.c',
  'renderer.c',
  'resume.c',
  'sequence.c',
  'shadow_cascades.c',
  'shadow_fit.c',
  'shadows.c',
  'sky_samples.c',
  'sources.c',
  'viewpoints.c',
)

kernel_sources += files(
  'stages.c',
)

subdir('format')
