test_programs += {
  'render_blending': files('blending.c'),
  'render_cameras': files('cameras.c'),
  'render_coverage': files('coverage.c'),
  'render_data': files('data.c'),
  'render_determinism': files('determinism.c', 'random_scene.c'),
  'render_environment': files('environment.c'),
  'render_finishes': files('finishes.c'),
  'render_framing': files('framing.c'),
  'render_ground': files('ground.c'),
  'render_highlights': files('highlights.c'),
  'render_light_sizes': files('light_sizes.c'),
  'render_lighting': files('lighting.c'),
  'render_occlusion': files('occlusion.c'),
  'render_passes': files('passes.c'),
  'render_resolve': files('resolve.c'),
  'render_shadows': files('shadows.c'),
  'render_smoothing': files('smoothing.c'),
  'render_strokes': files('strokes.c'),
  'render_textures': files('textures.c'),
  'render_tone_maps': files('tone_maps.c'),
}

test('render_machine_code', find_program('machine_code.sh'), args: [libtessera, cc.cmd_array()])
