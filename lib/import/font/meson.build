# Only its headers are used here. The library is loaded when a scene names a font.
library_dependencies += dependency('freetype2').partial_dependency(compile_args: true)
library_sources += files('built_in.c', 'font.c', 'text.c', 'truetype.c')
