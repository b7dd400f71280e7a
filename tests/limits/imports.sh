#!/usr/bin/env bash
# Looks in the built library for calls that would end the caller's process, or print.
# Usage: imports.sh LIBRARY
set -euo pipefail
export LC_ALL=C

ending='abort|exit|_exit|_Exit|quick_exit|raise|kill|__assert_fail|v?errx?|error|pthread_exit|thrd_exit'
printing='stdout|stderr|(__)?v?printf(_chk)?|puts|putchar|perror|v?warnx?'
# These keep state for the whole process, or change it.
unsafe='setlocale|strtok|s?rand|chdir|setenv|signal|sigaction|cJSON_InitHooks|cJSON_GetErrorPtr'

# Each line is OBJECT SYMBOL.
imports=$(nm --undefined-only --print-file-name "$1" | awk '{ n = split($1, parts, /[:\/]/); print parts[n - 1], $NF }')

# The list is known to hold this, so one that was misread cannot pass.
grep -qx 'base_memory.c.o posix_memalign' <<<"$imports"
# Assimp's child process is a copy, which must end.
child='import_assimp_child.c.o _exit'

faults=$(grep -E " ($ending|$printing|$unsafe)\$" <<<"$imports" | grep -vx "$child" || true)
[[ -z $faults ]] || {
    echo "The library must not call these:"
    echo "$faults"
    exit 1
}
