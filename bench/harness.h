#pragma once

#include <fmt/format.h>

#include <ctime>
#include <exception>
#include <string>
#include <vector>

// What the benchmark programs share. Each prints its figures as JSON.
namespace telltale::bench {

/// The CPU time that `work` takes, which other load on the machine disturbs less than the clock.
template <typename Work>
double cpu_seconds(Work work) {
  const auto now_s = [] {
    timespec now{};
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return now.tv_sec + 1e-9 * now.tv_nsec;
  };
  const double start_s = now_s();
  work();
  return now_s() - start_s;
}

/// The `main` of a program that takes a word for each of `names`.
template <typename Measure>
int run_on_words(int argc, char** argv, const std::vector<std::string>& names, Measure measure) {
  const std::vector<std::string> words(argv + 1, argv + argc);
  if (words.size() != names.size()) {
    fmt::print(stderr, "usage: {} {}\n", argv[0], fmt::join(names, " "));
    return 2;
  }
  try {
    measure(words);
    return 0;
  } catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 2;
  }
}

/// The `main` of a program that takes one path.
inline int run_on_path(int argc, char** argv, void (*measure)(const std::string&)) {
  return run_on_words(argc, argv, {"PATH"}, [&](const auto& words) { measure(words[0]); });
}

}  // namespace telltale::bench
