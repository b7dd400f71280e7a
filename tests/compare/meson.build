test_programs += {
  'diff': files('diff.c'),
  'metrics': files('metrics.c'),
}
