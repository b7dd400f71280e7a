library_dependencies += cc.find_library('resolv')  # for base64
library_sources += files(
  'pictures.c',
  'report.c',
)

# The page's sources become two C strings, between which a check's results go.
fs = import('fs')
page = fs.read('page.html').replace('@STYLE@', fs.read('page.css'))
page = page.replace('@SCRIPT@', fs.read('values.js') + fs.read('viewer.js') + fs.read('page.js'))
halves = page.replace('\\', '\\\\').replace('"', '\\"').replace('?', '\\?').replace('\n', '\\n').split('@RESULTS@')
configure_file(
  output: 'page_text.h',
  configuration: {'TSR_PAGE_HEAD': '"' + halves[0] + '"', 'TSR_PAGE_TAIL': '"' + halves[1] + '"'},
)
