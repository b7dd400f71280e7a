library_dependencies += [dependency('libpng'), dependency('libjpeg'), dependency('libwebp')]
library_sources += files(
  'decode.c',
  'decode_jpeg.c',
  'decode_png.c',
  'decode_webp.c',
  'image.c',
)
