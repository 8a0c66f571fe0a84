# An installed tree works after it was moved, and another project links its library.
. "$source/tests/install/common.sh"

cmake --install "$build" --prefix first >/dev/null
mv first moved
expect_verdicts moved/bin/telltale
build_example "$PWD/moved" moved/share/doc/telltale/examples
expect_example_works example/score_stream

pc=$(find moved -name telltale.pc)
g++ -std=c++20 -Wall -Wextra -Wpedantic -Werror "$source/examples/score_stream.cpp" -o by_pkg_config \
  $(pkg-config --cflags --libs "$pc")

exports=$(nm --dynamic --defined-only --demangle "$(dirname "$pc")/../libtelltale.so")
expect 'telltale::api::Stream::add' echo "$exports"
others=$(grep -Ev ' telltale::api::|for telltale::Error$' <<<"$exports" || true)
[[ -z $others ]] || fail "the library exports its insides: $others"

manual=$(<"$source/docs/library.md")
[[ $manual == *"$(<"$source/examples/score_stream.cpp")"* ]] || fail "library.md has another example"
