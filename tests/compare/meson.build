test_programs += {
  'exact': files('exact.c'),
}
