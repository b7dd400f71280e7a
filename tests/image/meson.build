test_programs += {
  'convert': files('convert.c'),
  'decode': files('decode.c'),
  'decode_hdr': files('decode_hdr.c'),
  'formats': files('formats.c'),
  'png_encode': files('png_encode.c'),
}
