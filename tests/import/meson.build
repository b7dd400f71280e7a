test_programs += {
  'json': files('json.c'),
  'ply': files('ply.c'),
}
