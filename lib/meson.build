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
if host_machine.cpu_family() == 'x86_64'
  avx2_flags = ['-mavx2', '-mbmi', '-mbmi2', '-mpopcnt']
  instruction_sets += {
    'avx2': avx2_flags,
    'avx512': avx2_flags + ['-mavx512f', '-mavx512bw', '-mavx512dq', '-mavx512vl'],
  }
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
