test_programs += {
  'decode': files('decode.c'),
  'png_encode': files('png_encode.c'),
}
