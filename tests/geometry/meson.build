test_programs += {
  'shapes': files('shapes.c'),
  'smooth': files('smooth.c'),
}
