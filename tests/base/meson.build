test_programs += {
  'maths': files('maths.c'),
}
