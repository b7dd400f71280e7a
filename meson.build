project(
  'tessera', 'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>=0.61',
  default_options: ['c_std=c11', 'buildtype=release', 'debug=true', 'warning_level=2', 'b_ndebug=if-release'],
)

cc = meson.get_compiler('c')

# Fused multiply-adds round differently from machine to machine, and gcc's vectorisers emit them
# even with contraction off. Kernels are vectorised by hand instead.
project_arguments = [
  '-ffp-contract=off', '-fno-tree-vectorize', '-fno-tree-slp-vectorize', '-fno-math-errno',
  '-D_GNU_SOURCE',
  '-DTSR_VERSION="@0@"'.format(meson.project_version()),
  '-Wshadow', '-Wvla', '-Wstrict-prototypes', '-Wmissing-prototypes', '-Wformat=2', '-Wundef',
  '-Wno-missing-field-initializers',
]
add_project_arguments(project_arguments, language: 'c')

subdir('lib')
subdir('cmd')
# cmd/main.c says why.
static_openmp = cc.get_id() == 'gcc' ? cc.find_library('gomp', static: true) : []
# Made here, so that it is build/tessera.
tessera = executable(
  'tessera', command_sources,
  dependencies: [static_openmp, tessera_dependency],
  link_depends: decoders,
  build_rpath: '$ORIGIN/lib/import/gltf/decoders:' + decoder_folder,
  install_rpath: decoder_install_folder,
  install: true,
)
subdir('tests')
