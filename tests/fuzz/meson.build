samples = custom_target(
  'samples',
  output: 'samples',
  command: [find_program('python3'), '-B', files('samples.py'), meson.project_source_root() / 'scenes', '@OUTPUT@'],
  depend_files: 'gltf_samples.py',
)
trials = declare_dependency(
  sources: files('mutate.c', 'mutate_scene.c', 'thrift.c', 'trial.c'),
  include_directories: [library_includes, include_directories('..')],
  compile_args: [
    '-DSAMPLE_FOLDER="@0@"'.format(samples.full_path()),
    '-DFINDING_FOLDER="@0@"'.format(meson.current_source_dir() / 'findings'),
  ],
  dependencies: [tessera_dependency, cmocka],
  link_with: test_support,
)

test('damaged_files', executable('test_damaged_files', 'damaged_files.c', dependencies: trials),
     depends: samples, timeout: 300)

# Always listed, so that clang-tidy has its flags.
executable('fuzzer', 'fuzzer.c', dependencies: trials, link_args: '-fsanitize=fuzzer',
           build_by_default: get_option('fuzz'))
