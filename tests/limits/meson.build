test_programs += {
  'limits_budget': files('budget.c'),
  'limits_degenerate': files('degenerate.c'),
  'limits_settings': files('settings.c'),
  'limits_sizes': files('sizes.c'),
}

test('limits_imports', find_program('imports.sh'), args: libtessera)

wrapped = ['posix_memalign', 'tsearch', 'tsr_arena_adopt', 'tsr_arena_alloc', 'tsr_arena_format', 'tsr_arena_text']
test(
  'limits_allocations',
  executable(
    'test_limits_allocations', 'allocations.c', 'failing.c',
    include_directories: [library_includes, include_directories('..')],
    c_args: [
      '-DSOURCE_FOLDER="@0@"'.format(meson.project_source_root()),
      '-DHAS_DRACO=@0@'.format(has_draco.to_int()),
      get_option('b_coverage') ? '-DWITH_COVERAGE' : [],
    ],
    dependencies: [tessera_dependency, cmocka],
    link_with: test_support,
    link_args: '-Wl,--wrap=' + ',--wrap='.join(wrapped),
    build_rpath: decoder_folder,
  ),
  depends: tessera,
  timeout: 300,
)
