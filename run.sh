#!/usr/bin/env bash
# Installs what Telltale needs and builds it. Then passes its arguments to telltale or, without
# any, shows the main job: a real program passes, and a harmless stand-in is caught.
set -euo pipefail
root=$(dirname "$(realpath "$0")")
telltale=$root/build/telltale

"$root/scripts/build" telltale
(($# == 0)) || exec "$telltale" "$@"

standin=flush-reload-asm-O2 # One of those that the built-in model was not trained on.
"$root/scripts/build" "$standin"
cd "$root"

echo "A real program:"
echo "\$ telltale scan -- sh -c 'seq 3000000 | gzip -9 >/dev/null'"
"$telltale" scan --reasons 0 -- sh -c 'seq 3000000 | gzip -9 >/dev/null'

echo
echo "A harmless stand-in, which times flushes of its own buffer for a tenth of its time:"
echo "\$ telltale scan -- build/workloads/bin/$standin 2 0.1"
status=0
"$telltale" scan -- "build/workloads/bin/$standin" 2 0.1 2>/dev/null || status=$?
((status == 1)) # Malicious.
