library_dependencies += [dependency('libcjson'), dependency('threads')]
library_sources += files(
  'json.c',
)
