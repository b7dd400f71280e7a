test_programs += {
  'cli_batch': files('batch.c'),
  'cli_check': files('check.c'),
  'cli_check_removal': files('check_removal.c'),
  'cli_check_results': files('check_results.c'),
  'cli_info': files('info.c'),
  'cli_init': files('init.c'),
  'cli_looks': files('looks.c'),
  'cli_render': files('render.c'),
  'cli_resume': files('resume.c'),
  'cli_shard': files('shard.c'),
  'cli_sharing': files('sharing.c'),
  'cli_usage': files('usage.c'),
  'cli_views': files('views.c'),
}

test(
  'goldens', tessera,
  args: ['check', 'scenes', '--golden', 'golden'],
  workdir: meson.project_source_root(),
  timeout: 300,
)
