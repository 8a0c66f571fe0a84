# shellcheck shell=bash disable=SC2154  # The runner sets scratch, and serve sets port.

program_gcc() {
  needs gcc
  gcc -O2 -c "$scratch/source.c"
}

program_gxx() {
  needs g++
  g++ -O1 -c -x c++ - -o regex.o <<<'#include <regex>
    bool matches(const char* text) { return std::regex_match(text, std::regex("a+b")); }'
}

program_clang() {
  needs clang
  clang -O2 -c "$scratch/source.c"
}

program_objdump() {
  needs objdump
  objdump --disassemble /bin/bash
}
