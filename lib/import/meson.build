library_dependencies += [dependency('libcjson'), dependency('threads')]
library_sources += files(
  'json.c',
  'model.c',
  'ply/faces.c',
  'ply/header.c',
  'ply/ply.c',
  'ply/records.c',
  'ply/vertices.c',
  'source.c',
  'text.c',
)
