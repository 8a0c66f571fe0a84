# The scoring-only build serves as a subproject, and installs the same package. It is not
# optimised, as its parent sets no build type, which keeps this quick.
. "$source/tests/install/common.sh"

cmake -S "$source/tests/install/parent" -B parent -G Ninja -DURL="file://$source" \
  -DFETCHCONTENT_SOURCE_DIR_TELLTALE="$source" -DTELLTALE_SCORING_ONLY=ON -DTELLTALE_INSTALL=ON
expect '^CMAKE_BUILD_TYPE:STRING=$' cat parent/CMakeCache.txt
cmake --build parent --target score_stream --parallel "$(nproc)"
expect_example_works parent/score_stream

cmake --install parent --prefix prefix
expect_no 'fftw|linear|svm|icu|archive|capstone' ldd prefix/lib*/libtelltale.so
build_example "$PWD/prefix" "$source/examples"
expect_example_works example/score_stream
