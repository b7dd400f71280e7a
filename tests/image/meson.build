test_programs += {
  'decode': files('decode.c'),
}
