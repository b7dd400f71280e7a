test_programs += {
  'cores': files('cores.c'),
  'maths': files('maths.c'),
  'writer': files('writer.c'),
}

foreach name, flags : instruction_sets
  test(
    'lanes_' + name,
    executable(
      'test_lanes_' + name, 'lanes.c',
      c_args: flags + ['-DTSR_KERNEL_' + name.to_upper(), '-DTESTED_ISA=TSR_ISA_' + name.to_upper()],
      include_directories: [library_includes, include_directories('..')],
      dependencies: [tessera_dependency, cmocka],
      link_with: test_support,
    ),
    suite: 'lanes',
    timeout: 300,
  )
endforeach
