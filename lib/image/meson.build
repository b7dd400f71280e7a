library_dependencies += [dependency('libpng'), dependency('libjpeg'), dependency('libwebp')]
library_sources += files(
  'decode.c',
  'decode_jpeg.c',
  'decode_png.c',
  'decode_png_plain.c',
  'decode_webp.c',
  'image.c',
  'mipmap.c',
  'png_chunks.c',
  'png_revision.c',
)

# Writing a PNG takes only integers, so the compiler may vectorise it. Debian's libstb is built
# without our hooks, so only its header is used.
png_dependencies = [dependency('libisal'), dependency('stb').partial_dependency(compile_args: true)]
library_dependencies += png_dependencies
library_objects += static_library(
  'png_encode', files('png_encode.c', 'png_strip.c'),
  c_args: '-ftree-vectorize',
  include_directories: library_includes,
  dependencies: [png_dependencies, dependency('openmp')],
).extract_all_objects(recursive: false)
