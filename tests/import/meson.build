test_programs += {
  'json': files('json.c'),
}
