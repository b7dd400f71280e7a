test_programs += {
  'smooth': files('smooth.c'),
}
