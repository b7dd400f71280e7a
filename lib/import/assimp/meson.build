# Only its headers are used here. The library is loaded when a file needs it.
assimp = dependency('assimp', version: '>=5.1', required: get_option('assimp'))
if assimp.found()
  library_dependencies += [assimp.partial_dependency(compile_args: true), cc.find_library('dl')]
  library_sources += files('assimp.c', 'child.c', 'files.c', 'library.c', 'material.c', 'pose.c')
  library_sources += configure_file(
    output: 'name.h',
    configuration: {'TSR_ASSIMP_LIBRARY': '"libassimp.so.@0@"'.format(assimp.version().split('.')[0])},
  )
# Listed so that clang-tidy has its flags.
  static_library('assimp_absent', 'absent.c', include_directories: library_includes, build_by_default: false)
else
  library_sources += files('absent.c')
endif
