library_dependencies += [dependency('libpng'), dependency('libjpeg'), dependency('libwebp')]
library_sources += files(
  'apng_reader.c',
  'convert.c',
  'cube_map.c',
  'decode.c',
  'decode_hdr.c',
  'decode_jpeg.c',
  'decode_png.c',
  'decode_png_plain.c',
  'decode_stb.c',
  'decode_webp.c',
  'halves.c',
  'hdr_encode.c',
  'hdr_levels.c',
  'heights.c',
  'image.c',
  'mipmap.c',
  'palette.c',
  'panorama.c',
  'png_chunks.c',
  'png_revision.c',
  'png_save.c',
  'recast.c',
  'shrink.c',
  'srgb_tables.c',
  'texture.c',
)

# The encoders use only integers, so the compiler may vectorise them. Debian's libstb is built
# without our hooks, so only its header is used.
encoder_dependencies = [
  cc.find_library('gif', has_headers: 'gif_lib.h'),
  dependency('libisal'),
  dependency('stb').partial_dependency(compile_args: true),
]
library_dependencies += encoder_dependencies
library_objects += static_library(
  'encoders', files('dither.c', 'gif_encode.c', 'opacity.c', 'png_encode.c', 'png_strip.c', 'ycbcr.c'),
  c_args: '-ftree-vectorize',
  include_directories: library_includes,
  dependencies: [encoder_dependencies, dependency('openmp')],
).extract_all_objects(recursive: false)
