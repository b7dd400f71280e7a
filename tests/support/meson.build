test_support = static_library(
  'test_support', files('frames.c', 'models.c', 'rigs.c', 'shell.c', 'skies.c', 'support.c'),
  include_directories: [library_includes, include_directories('..')],
  c_args: '-DPROGRAM_FOLDER="@0@"'.format(meson.project_build_root()),
  dependencies: [tessera_dependency, cmocka],
)
