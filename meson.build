project(
  'tessera', 'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>=0.61',
  default_options: ['c_std=c11', 'buildtype=release', 'debug=true', 'warning_level=2', 'b_ndebug=if-release'],
)

cc = meson.get_compiler('c')

# Fused multiply-adds round differently from machine to machine, and gcc's vectorisers emit them
# even with contraction off. Kernels are vectorised by hand instead.
project_arguments = [
  '-ffp-contract=off', '-fno-tree-vectorize', '-fno-tree-slp-vectorize', '-fno-math-errno',
  '-D_GNU_SOURCE',
  '-DTSR_VERSION="@0@"'.format(meson.project_version()),
  '-Wshadow', '-Wvla', '-Wstrict-prototypes', '-Wmissing-prototypes', '-Wformat=2', '-Wundef',
  '-Wno-missing-field-initializers',
]
# As on x86-64, so that the bytes of a file compare and hash alike.
if host_machine.cpu_family() != 'x86_64'
  project_arguments += '-fsigned-char'
endif
add_project_arguments(project_arguments, language: 'c')

if get_option('fuzz')
  add_project_arguments(
    '-DTSR_FUZZING', '-fsanitize=fuzzer-no-link', '-fno-sanitize-recover=all', '-gline-tables-only',
    '-fsanitize-coverage-ignorelist=' + meson.project_source_root() / 'tests/fuzz/unguided.txt',
    language: 'c',
  )
endif

subdir('lib')
subdir('cmd')
# cmd/main.c says why.
static_openmp = cc.get_id() == 'gcc' ? cc.find_library('gomp', static: true) : []
# An installed tree may be moved, so it finds its modules from $ORIGIN. That needs /proc; the full path does not.
decoders_from_program = run_command(
  'realpath', '--canonicalize-missing', '--no-symlinks',
  '--relative-to', get_option('prefix') / get_option('bindir'), decoder_install_folder,
  check: true,
).stdout().strip()
# Made here, so that it is build/tessera.
tessera = executable(
  'tessera', command_sources,
  dependencies: [static_openmp, tessera_dependency],
  link_depends: decoders,
  build_rpath: '$ORIGIN/lib/import/gltf/decoders:' + decoder_folder,
  install_rpath: '$ORIGIN' / decoders_from_program + ':' + decoder_install_folder,
  install: true,
)

# The program prints these from its own tables: the file, the arguments and the folder.
printed_files = [
  ['tessera.1', ['manual'], get_option('mandir') / 'man1'],
  ['tessera.bash', ['completion', 'bash'], get_option('datadir') / 'bash-completion/completions'],
  ['_tessera', ['completion', 'zsh'], get_option('datadir') / 'zsh/site-functions'],
  ['scene.schema.json', ['schema'], get_option('datadir') / 'tessera'],
]
installed_targets = [tessera, shared_libtessera, decoders]
if meson.can_run_host_binaries()
  foreach file : printed_files
    installed_targets += custom_target(
      file[0],
      output: file[0], command: [tessera, file[1]], capture: true,
      install: true, install_dir: file[2],
    )
  endforeach
else
  message('With no exe_wrapper to run tessera, its manual page, completions and schema are left out.')
endif
install_subdir('docs', install_dir: get_option('datadir') / 'doc/tessera', strip_directory: true)
install_data('LICENSE', install_dir: get_option('datadir') / 'doc/tessera')

subdir('tests')
