#!/bin/sh
# Writes a linker script that exports the functions of the public headers, and nothing else.
# Usage: list_exports.sh INCLUDE_FOLDER SCRIPT DEPFILE COMPILER...
set -eu
folder=$1 script=$2 depfile=$3
shift 3

declarations=$("$@" -E -P -MD -MF "$depfile" -MT "$script" -I "$folder" "$folder/tessera/tessera.h")
{
    echo '{ global:'
    printf '%s\n' "$declarations" | grep -o '\<tsr_[a-z0-9_]*(' | tr '(' ';'
    echo 'local: *; };'
} >"$script"
