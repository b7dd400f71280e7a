command_sources = files(
  'arguments.c',
  'batch.c',
  'batch_options.c',
  'check.c',
  'diff.c',
  'diff_results.c',
  'json.c',
  'machine.c',
  'main.c',
  'render.c',
  'text.c',
  'tolerance.c',
)
