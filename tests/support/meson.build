test_support = static_library(
  'test_support', files('models.c', 'support.c'),
  include_directories: [library_includes, include_directories('..')],
  dependencies: [tessera_dependency, cmocka],
)
