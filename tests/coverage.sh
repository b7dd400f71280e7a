#!/usr/bin/env bash
# Runs the tests in a build of their own, and prints how many lines of each file they reach.
# build-coverage/report/index.html shows which. Needs gcovr.
# Usage: tests/coverage.sh [TEST...]
set -euo pipefail
cd "$(dirname "$(readlink -f "$0")")/.."
build='build-coverage'

[[ -f $build/build.ninja ]] || meson setup "$build" -Dtests=enabled -Db_coverage=true -Doptimization=1 -Ddebug=false
ninja -C "$build"
find "$build" -name '*.gcda' -delete
# Threads would race on the counters.
status=0
OMP_THREAD_LIMIT=1 meson test -C "$build" --no-rebuild --timeout-multiplier 5 "$@" || status=1
mkdir -p "$build/report"
gcovr --filter lib/ --filter cmd/ --exclude lib/baked/ --gcov-ignore-parse-errors -j "$(nproc)" \
    --txt - --html-details "$build/report/index.html" --print-summary "$build"
exit "$status"
