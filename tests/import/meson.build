test_programs += {
  'encoding': files('encoding.c'),
  'gltf': files('gltf.c'),
  'gltf_compression': files('gltf_compression.c'),
  'gltf_corpus': files('gltf_corpus.c'),
  'gltf_extensions': files('gltf_extensions.c'),
  'json': files('json.c'),
  'model_corpus': files('model_corpus.c'),
  'obj': files('obj.c'),
  'mtl': files('mtl.c'),
  'stl': files('stl.c'),
  'assets': files('assets.c'),
  'ply': files('ply.c'),
  'scene_edits': files('scene/edits.c'),
  'scene_mistakes': files('scene/mistakes.c'),
  'scene_read': files('scene/read.c'),
  'scene_reference': files('scene/reference.c'),
}
if assimp.found()
  test_programs += {'assimp': files('assimp.c')}
endif
