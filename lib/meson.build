public_includes = include_directories('include')
library_includes = include_directories('.', 'include')

# Each folder adds to these, and includes headers only from the folders before it.
library_sources = []
library_objects = []
kernel_sources = []
library_dependencies = [dependency('openmp'), cc.find_library('m')]

subdir('base')
subdir('image')
subdir('baked')
subdir('geometry')
subdir('scene')
subdir('import')
subdir('raster')
subdir('shade')
subdir('post')
subdir('render')
subdir('compare')

# Kernels are built once for each instruction set, and nothing else gets these flags.
instruction_sets = {'generic': []}
# A fuzzer has only the generic ones, whose gathers are loads that ASan can see.
if host_machine.cpu_family() == 'x86_64' and not get_option('fuzz')
  avx2_flags = ['-mavx2', '-mbmi', '-mbmi2', '-mpopcnt']
  instruction_sets += {
    'avx2': avx2_flags,
    'avx512': avx2_flags + ['-mavx512f', '-mavx512bw', '-mavx512dq', '-mavx512vl'],
  }
elif host_machine.cpu_family() == 'aarch64'
  instruction_sets += {'neon': []}
endif

kernels = []
foreach name, flags : instruction_sets
  kernels += static_library(
    'kernels_' + name, kernel_sources,
    c_args: flags + ['-DTSR_KERNEL_' + name.to_upper()],
    include_directories: library_includes,
  )
endforeach

libtessera = static_library(
  'tessera', library_sources,
  link_whole: kernels,
  objects: library_objects,
  include_directories: library_includes,
  dependencies: library_dependencies,
)

tessera_dependency = declare_dependency(
  link_with: libtessera,
  link_args: decoder_link_args,
  include_directories: public_includes,
  dependencies: library_dependencies,
)

# What is installed: the same objects, of which only the public functions can be seen.
exports = custom_target(
  'exports',
  output: 'exports.map', depfile: 'exports.d',
  command: [find_program('list_exports.sh'), meson.current_source_dir() / 'include', '@OUTPUT@', '@DEPFILE@', cc.cmd_array()],
)
shared_libtessera = shared_library(
  'tessera',
  link_whole: libtessera,
  dependencies: library_dependencies,
  link_args: [decoder_link_args, '-Wl,--version-script=' + exports.full_path()],
  link_depends: exports,
  version: meson.project_version(),
  # Before 1.0, any minor version may change the interface.
  soversion: '@0@.@1@'.format(meson.project_version().split('.')[0], meson.project_version().split('.')[1]),
  build_rpath: decoder_folder,
  install_rpath: '$ORIGIN/tessera',
  install: true,
)
install_subdir('include/tessera', install_dir: get_option('includedir'))
# Naming the target would make users install the headers of all that it links.
import('pkgconfig').generate(
  name: 'tessera',
  description: 'Headless renderer with the same pixels everywhere',
  libraries: ['-L${libdir}', '-ltessera'],
)
