test_programs += {
  'diff': files('diff.c'),
  'diff_animations': files('animations.c'),
  'metrics': files('metrics.c'),
}
