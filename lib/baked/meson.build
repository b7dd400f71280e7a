add_languages('c', native: true)
baker = executable(
  'bake',
  'albedo.c', 'bake.c', 'studio.c',
  '../base/budget.c', '../base/control_groups.c', '../base/maths.c', '../base/memory.c', '../base/spare_memory.c',
  '../image/hdr_levels.c', '../image/panorama.c',
  c_args: [project_arguments, '-Wno-unknown-pragmas'],
  include_directories: library_includes,
  dependencies: meson.get_compiler('c', native: true).find_library('m'),
  native: true,
)
library_sources += custom_target('baked_tables', output: 'tables.c', command: baker, capture: true)
