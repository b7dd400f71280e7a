# Both libraries need libstdc++, which takes longer to load than a small picture takes to draw. So each is
# behind a module that is opened when a file needs it. A program finds the modules through its RPATH.
decoder_folder = meson.current_build_dir()
decoder_install_folder = get_option('prefix') / get_option('libdir') / 'tessera'
# RUNPATH would not serve a dlopen() that a sanitizer intercepts.
decoder_link_args = ['-Wl,--disable-new-dtags']

meshoptimizer = cc.find_library('meshoptimizer', has_headers: 'meshoptimizer.h')
decoders = [
  shared_module(
    'tessera-meshopt', 'meshopt.c',
    name_prefix: '',
    dependencies: meshoptimizer,
    install: true, install_dir: decoder_install_folder,
  ),
]

draco = dependency('draco', required: get_option('draco'))
has_draco = draco.found() and add_languages('cpp', required: get_option('draco'), native: false)
if has_draco
  decoders += shared_module(
    'tessera-draco', 'draco.cc',
    name_prefix: '',
    include_directories: library_includes,
    dependencies: draco,
    override_options: ['cpp_std=c++17'],
    install: true, install_dir: decoder_install_folder,
  )
endif
