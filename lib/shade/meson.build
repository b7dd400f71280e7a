library_sources += files(
  'lights.c',
  'shadow_map.c',
)

kernel_sources += files(
  'collect.c',
  'composite.c',
  'interpolate.c',
  'lighting.c',
  'shader.c',
  'shadow_look_up.c',
  'shadow_store.c',
  'surface.c',
  'taps.c',
  'triangle_rows.c',
)
