cmocka = dependency('cmocka', required: get_option('tests'))
if not cmocka.found()
  subdir_done()
endif

subdir('support')

# Each folder adds the C files of its test programs, one program to a file.
test_programs = {}
subdir('base')
subdir('image')
subdir('geometry')
subdir('import')
subdir('render')
subdir('effects')
subdir('animation')
subdir('surfaces')
subdir('compare')
subdir('cli')
subdir('limits')
subdir('bench')
subdir('release')
subdir('fuzz')

foreach name, source : test_programs
  test(
    name,
    executable(
      'test_' + name, source,
      include_directories: [library_includes, include_directories('.')],
      c_args: [
        '-DSOURCE_FOLDER="@0@"'.format(meson.project_source_root()),
        '-DHAS_DRACO=@0@'.format(has_draco.to_int()),
      ],
      dependencies: [tessera_dependency, cmocka, meshoptimizer],
      link_with: test_support,
      build_rpath: decoder_folder,
    ),
    depends: tessera,
    timeout: 300,
  )
endforeach
