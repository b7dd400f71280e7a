test_programs += {
  'point_normals': files('point_normals.c'),
  'shapes': files('shapes.c'),
  'smooth': files('smooth.c'),
}
