# The code that only AArch64 sees still compiles. scripts/cross-test proves the rest, but is slow.
. "$source/tests/install/common.sh"

files=$(grep -rl __aarch64__ "$source/src")
for file in $files; do
  echo "#include \"$file\""
done | clang++ --target=aarch64-linux-gnu -std=c++20 -fsyntax-only -Wall -Werror -x c++ - \
  -I"$source/src" -I"$source/include" -idirafter /usr/include
