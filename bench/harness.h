#pragma once

#include <fmt/core.h>

#include <ctime>
#include <exception>
#include <string>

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

/// The `main` of a program that takes one path.
inline int run_on_path(int argc, char** argv, void (*measure)(const std::string&)) {
  if (argc != 2) {
    fmt::print(stderr, "usage: {} PATH\n", argv[0]);
    return 2;
  }
  try {
    measure(argv[1]);
    return 0;
  } catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 2;
  }
}

}  // namespace telltale::bench
