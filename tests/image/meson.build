test_programs += {
  'convert': files('convert.c'),
  'decode': files('decode.c'),
  'formats': files('formats.c'),
  'png_encode': files('png_encode.c'),
}
