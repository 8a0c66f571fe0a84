# Sourced by each test, which CTest gives the folders $source and $build.
set -euo pipefail
cd "$(mktemp -d)"
trap "rm -rf '$PWD'" EXIT

fail() {
  echo "$*" >&2
  exit 1
}

# expect PATTERN COMMAND...: whatever its status, a line of its output matches.
expect() {
  local output
  output=$("${@:2}" 2>&1) || true
  grep -qE -- "$1" <<<"$output" || fail "${*:2}: no line matches $1 in:"$'\n'"$output"
}

expect_no() {
  local output
  output=$("${@:2}" 2>&1) || fail "${*:2} failed: $output"
  ! grep -E -- "$1" <<<"$output" || fail "${*:2}: those lines match $1"
}

# The command judges a real program and a stand-in with the built-in model.
expect_verdicts() {
  expect '^benign' "$1" scan -- sh -c 'seq 1000000 | gzip -9 >/dev/null'
  expect '^malicious.*cache-timing' "$1" scan -- "$build/workloads/bin/flush-reload-clock-O2" 2
}

# The example gives the stored model's known scores, on the stored table's two runs.
expect_example_works() {
  local run=("$1" "$source/tests/data/format-1-trees.model" instructions cache-misses)
  for name in r0 r1; do
    grep "^$name," "$source/tests/data/simulated.csv" | cut -d, -f3- | tr , ' ' >$name.txt
  done
  expect '^benign 0.0522' "${run[@]}" <r0.txt
  expect '^malicious 0.9480' "${run[@]}" <r1.txt
  expect '^alarm at' "${run[@]}" <r1.txt
  expect 'needs: cache-misses' "${run[@]:0:3}" <r1.txt
}

# Builds the example as a project of its own, against the prefix $1.
build_example() {
  cmake -S "$2" -B example -G Ninja -DCMAKE_PREFIX_PATH="$1"
  cmake --build example
}
