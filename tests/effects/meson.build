foreach name : ['bloom', 'combined', 'depth_of_field', 'grade', 'motion_blur', 'overlays']
  test_programs += {'effects_' + name: files(name + '.c', 'prints.c')}
endforeach
