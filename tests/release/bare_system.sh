#!/usr/bin/env bash
# Runs the README's commands on a Debian that has nothing installed, which shows any package that `dev`
# forgets. It then installs Tessera there, removes the source, and uses what was installed.
set -euo pipefail

usage() {
    cat <<'END'
Usage, as root on Debian with debootstrap: bare_system.sh FOLDER [TARBALL]

FOLDER is new, or left by an earlier run whose packages are to be kept. The system comes from the Debian
source that apt uses here. TARBALL is one from `meson dist`; the default is the checkout's last commit.
END
}

if (($# < 1 || $# > 2 || EUID != 0)) || [[ $1 == -* ]]; then
    usage >&2
    exit 2
fi
checkout=$(dirname "$(readlink -f "$0")")/../..
system=$(realpath --canonicalize-missing "$1")
tarball=${2-}
mark=$system/.tessera-bare-system

make_system() {
    local suite mirror
    suite=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)
    # shellcheck disable=SC2016 # The dollar is apt's.
    mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' "Codename: $suite" | sed -n 1p)
    [[ $mirror ]] || { echo "apt knows no source of Debian $suite; run apt-get update" >&2 && exit 2; }
    mkdir "$system"
    debootstrap --variant=minbase "$suite" "$system" "$mirror"
    touch "$mark"
}

unpack_source() {
    rm -rf "$system/source"
    mkdir "$system/source"
    if [[ $tarball ]]; then
        tar -x -f "$tarball" -C "$system/source" --strip-components=1
    else
        git -C "$checkout" archive HEAD | tar -x -C "$system/source"
    fi
}

# The mounts are in a namespace of their own, so none outlasts the commands.
inside() {
    # shellcheck disable=SC2016 # The inner shell expands these.
    unshare --mount bash -ec 'mount -t proc proc "$0/proc"; mount --rbind /dev "$0/dev"; exec chroot "$0" "$@"' \
        "$system" env -i HOME=/root PATH=/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin bash -exc "$1"
}

[[ -f $mark ]] || make_system
unpack_source
inside "cd /source
$(awk '/^```/ { fences++; next } fences == 1' "$system/source/README.md")
build/tessera diff out/showcase.png golden/showcase.png
meson install -C build --quiet
cd \$(mktemp -d)
cp -r /source/scenes /source/golden .
rm -r /source
tessera check scenes/ --quiet
tessera init
tessera render scene.json"
echo "The README's commands work on a bare system, and so does the installed program."
