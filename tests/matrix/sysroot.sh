#!/usr/bin/env bash
# Unpacks Debian's arm64 packages, and all that they need, into a folder. Installing them would remove some of
# the machine's own, so apt is given an empty state of its own.
# Usage: sysroot.sh FOLDER PACKAGE...
set -euo pipefail
sysroot=$(realpath -m "$1")
shift

[[ ! -f $sysroot/packages || $(<"$sysroot/packages") != "$*" ]] || exit 0

state=$sysroot/apt
mkdir -p "$state"/{lists,archives}/partial
touch "$state/status"
apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o APT::Sandbox::User="$(id -un)"
    -o Dir::State="$state" -o Dir::State::status="$state/status" -o Dir::Cache="$state" -o Debug::NoLocking=true)
"${apt[@]}" update
"${apt[@]}" install --yes --download-only --no-install-recommends "$@"
printf '%s\0' "$state"/archives/*.deb | xargs -0 -I {} dpkg -x {} "$sysroot"
rm -r "$state"

# An absolute link would lead out of the folder.
find "$sysroot" -type l -lname '/*' -print0 | while IFS= read -rd '' link; do
    ln -sfnr "$sysroot$(readlink "$link")" "$link"
done
echo "$*" >"$sysroot/packages"
