if meson.is_cross_build()
  subdir_done()
endif

# A sanitizer's dlopen() does not search the library's RPATH.
if get_option('b_sanitize') == 'none'
  test(
    'release_install', find_program('install.sh'),
    args: [meson.project_build_root(), cc.cmd_array()],
    env: {'HAS_DRACO': has_draco.to_string()},
    depends: installed_targets,
    timeout: 300,
  )
endif
test('release_schema', find_program('schema.py'), args: tessera, timeout: 300)
test('release_shells', find_program('shells.py'), args: tessera, timeout: 300)
