#!/usr/bin/env bash
# Looks in the built library for what gives different bits on different machines.
# Usage: machine_code.sh LIBRARY OBJDUMP COMPILER...
set -euo pipefail
export LC_ALL=C
library=$1 objdump=$2
shift 2

# Fused multiply-adds and estimated reciprocals: those of x86-64, then those of arm64.
inexact_instructions='vfn?m(add|sub).*|v?(rcp|rsqrt).*'
inexact_instructions+='|fn?m(add|sub|ad|sb)|fn?ml[as].*|fcmla|[fu]r(ecp|sqrt)[esx]'
# The functions of libm whose results IEEE 754 fixes.
exact_functions='(sqrt|fabs|floor|ceil|trunc|l?l?round|l?l?rint|nearbyint|fmod|frexp|ldexp|scalbn|copysign|nextafter)f?'

instructions=$("$objdump" --disassemble --no-show-raw-insn "$library" |
    awk -F '\t' 'NF > 1 { split($2, words, " "); print words[1] }' | sort -u)
libm=$("$@" -print-file-name=libm.so.6)
from_libm=$(comm -12 <(nm --undefined-only --format=just-symbols "$library" | sort -u) \
    <(nm --dynamic --defined-only --format=just-symbols "$libm" | sed 's/@.*//' | sort -u))

# Both lists are known to hold these, so a list that was misread cannot pass.
grep -qE '^(v?sqrtps|fsqrt)$' <<<"$instructions"
grep -qx frexp <<<"$from_libm"

faults=$(
    grep -xE "$inexact_instructions" <<<"$instructions" || true
    grep -vxE "$exact_functions" <<<"$from_libm" || true
)
[[ -z $faults ]] || {
    echo "These may round differently on another machine:"
    echo "$faults"
    exit 1
}
