command_sources = files(
  'arguments.c',
  'batch.c',
  'batch_options.c',
  'check.c',
  'json.c',
  'main.c',
  'render.c',
  'text.c',
  'tolerance.c',
)
