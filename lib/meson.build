public_includes = include_directories('include')
library_includes = include_directories('.', 'include')

# Each folder adds to these, and includes headers only from the folders before it.
library_sources = []
library_objects = []
kernel_sources = []
library_dependencies = [dependency('openmp'), cc.find_library('m')]

subdir('base')
subdir('image')
subdir('geometry')
subdir('scene')
subdir('import')
subdir('raster')
subdir('shade')
subdir('post')
subdir('render')
subdir('compare')

libtessera = static_library(
  'tessera', library_sources,
  objects: library_objects,
  include_directories: library_includes,
  dependencies: library_dependencies,
)

tessera_dependency = declare_dependency(
  link_with: libtessera,
  include_directories: public_includes,
  dependencies: library_dependencies,
)
