test_programs += {
  'cores': files('cores.c'),
  'maths': files('maths.c'),
  'writer': files('writer.c'),
}
