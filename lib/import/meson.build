library_dependencies += [dependency('libcjson'), dependency('threads')]
library_sources += files(
  'asset_path.c',
  'gltf/accessor.c',
  'gltf/buffer.c',
  'gltf/document.c',
  'gltf/gltf.c',
  'gltf/material.c',
  'gltf/mesh.c',
  'gltf/nodes.c',
  'gltf/texture.c',
  'json.c',
  'load.c',
  'model.c',
  'ply/faces.c',
  'ply/header.c',
  'ply/ply.c',
  'ply/records.c',
  'ply/vertices.c',
  'source.c',
  'text.c',
)
subdir('scene')
