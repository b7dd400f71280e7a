#!/usr/bin/env bash
# Installs a build into a folder, moves that, and uses each thing in it.
# Usage: install.sh BUILD COMPILER...
set -Eeuo pipefail
export LC_ALL=C
unset LD_LIBRARY_PATH # meson points it at the build
trap 'echo "install.sh:$LINENO failed: $BASH_COMMAND" >&2' ERR
source=$(realpath "$(dirname "$0")/../..")
build=$1
shift
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# `ninja uninstall` needs the log of the user's own install.
install_aside() {
    local log=$build/meson-logs/install-log.txt status=0
    [[ ! -f $log ]] || mv "$log" "$log.kept"
    meson install -C "$build" --no-rebuild --quiet --destdir "$work/staged" || status=$?
    rm -f "$log"
    [[ ! -f $log.kept ]] || mv "$log.kept" "$log"
    return "$status"
}

installed() {
    find "$root" -name "$1" ! -type d | grep .
}

# Runs a command, which must load this module from the installed tree and look for nothing in the build.
with_module() {
    local module=$1
    shift
    LD_DEBUG=libs "$@" 2>loader.log >/dev/null
    grep -q "calling init: $root/.*/$module" loader.log
    [[ $(<loader.log) != *"$build/"* ]]
}

install_aside
root=$work/moved
mv staged "$root"
tessera=$(installed tessera)
library=$(installed libtessera.so)

# The program and its modules.
cp "$source/tests/release/meshopt.gltf" .
with_module tessera-meshopt.so "$tessera" render meshopt.gltf -o program.png
[[ $HAS_DRACO == false ]] ||
    with_module tessera-draco.so "$tessera" info /usr/share/assimp/models/glTF2/draco/2CylinderEngine.gltf

# The example in the manual draws what the program draws.
PKG_CONFIG_LIBDIR=$(dirname "$(installed tessera.pc)")
export PKG_CONFIG_LIBDIR PKG_CONFIG_SYSROOT_DIR=$root PKG_CONFIG_ALLOW_SYSTEM_CFLAGS=1 PKG_CONFIG_ALLOW_SYSTEM_LIBS=1
# shellcheck disable=SC2162 # pkg-config puts a backslash before a space in a path.
read -a flags < <(pkg-config --cflags --libs tessera)
awk '/^```/ { inside = $0 == "```c"; next } inside' "$(installed library.md)" >draw.c
"$@" -std=c11 -Wall -Wextra -Wpedantic -Werror draw.c "${flags[@]}" -Wl,-rpath,"${library%/*}" -o draw
with_module tessera-meshopt.so ./draw meshopt.gltf library.png
"$tessera" diff program.png library.png
[[ $(./draw absent.json absent.png 2>&1 || true) == "absent.json: cannot read"* ]]

# Each header stands alone, and the library exports just the functions that they declare.
headers=$(dirname "$(installed tessera.h)")
"$@" -std=c11 -Wpedantic -Werror -fsyntax-only -I "$headers/.." "$headers"/*.h
diff <(nm --dynamic --defined-only --format=just-symbols "$library" | sort) \
    <(grep -ho '\<tsr_[a-z0-9_]*(' "$headers"/*.h | tr -d '(' | sort -u)

# The manual page has no fault of roff, and has every option.
page=$(installed tessera.1)
MANWIDTH=100 man --warnings=w --local-file "$page" >page.txt 2>warnings.txt
diff /dev/null warnings.txt
for name in render check diff info; do
    for option in $("$tessera" "$name" --help | grep -o -e '--[a-z-]*'); do
        grep -q -e "$option" page.txt
    done
done
grep -qF -e "-o 'shots/{name}-{frame}.png'" page.txt

"$tessera" schema | cmp - "$(installed scene.schema.json)"
"$tessera" completion bash | cmp - "$(installed tessera.bash)"
"$tessera" completion zsh | cmp - "$(installed _tessera)"
