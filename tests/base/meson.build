test_programs += {
  'maths': files('maths.c'),
  'writer': files('writer.c'),
}
