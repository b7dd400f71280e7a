library_sources += files(
  'lights.c',
  'shadow_map.c',
)

kernel_sources += files(
  'collect.c',
  'composite.c',
  'environment.c',
  'film.c',
  'finish.c',
  'finish_maps.c',
  'glass.c',
  'ground.c',
  'interpolate.c',
  'lighting.c',
  'maps.c',
  'occlusion.c',
  'shader.c',
  'shadow_look_up.c',
  'shadow_store.c',
  'sky.c',
  'surface.c',
  'surroundings.c',
  'taps.c',
  'triangle_rows.c',
)
