test_programs += {
  'gltf': files('gltf.c'),
  'json': files('json.c'),
  'ply': files('ply.c'),
}
