test_programs += {
  'bvh': files('bvh.c'),
  'point_normals': files('point_normals.c'),
  'shapes': files('shapes.c'),
  'smooth': files('smooth.c'),
}
