# For the `targets` script.
executable('serial_share', 'serial_share.c', dependencies: tessera_dependency)

# The `race` script builds this itself. It is listed so that clang-tidy has its flags.
static_library('glpeer', 'glpeer.c', build_by_default: false)
