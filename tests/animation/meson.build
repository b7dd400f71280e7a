test_programs += {
  'animation_bodies': files('bodies.c'),
  'animation_clips': files('clips.c'),
  'animation_keyframes': files('keyframes.c'),
  'animation_options': files('options.c'),
}
