#!/usr/bin/env bash
# Installs what the tests need, builds them and runs them. Arguments go to ctest.
set -euo pipefail
cd "$(dirname "$0")"

scripts/install-packages libgtest-dev libgmock-dev librapidcheck-dev linux-perf zstd binutils \
  strace clang iverilog verilator yosys make python3-onnx \
  openssl systemd tmux curl procps \
  dpkg-dev file patchelf groff-base zsh fish libstdc++-12-dev-arm64-cross
scripts/unpack-servers
scripts/build all -DTELLTALE_TESTS=ON
ctest --preset release --parallel "$(nproc)" "$@"
