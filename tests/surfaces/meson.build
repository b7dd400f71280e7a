test_programs += {
  'surfaces_determinism': files('determinism.c'),
  'surfaces_displacement': files('displacement.c', 'meshes.c'),
  'surfaces_lod': files('lod.c'),
  'surfaces_patches': files('patches.c', 'meshes.c'),
  'surfaces_subdivision': files('subdivision.c', 'meshes.c'),
  'surfaces_terrain': files('terrain.c', 'meshes.c'),
}
