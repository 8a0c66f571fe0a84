#include "simulate/timings.h"

#include <bit>
#include <chrono>
#include <cmath>

#include "base/statistics.h"

namespace telltale::simulate {
namespace {

uint64_t count_by_clearing(uint64_t word) {
  uint64_t count = 0;
  for (; word != 0; word &= word - 1) ++count;
  return count;
}

uint64_t count_by_shifting(uint64_t word) {
  uint64_t count = 0;
  for (; word != 0; word >>= 1) count += word & 1;
  return count;
}

uint64_t integer_root(uint64_t word) {
  uint64_t root = 0;
  for (uint64_t bit = uint64_t{1} << 31; bit != 0; bit >>= 1) {
    if ((root | bit) * (root | bit) <= word) root |= bit;
  }
  return root;
}

uint64_t cubic_root(uint64_t word) {
  const double cosine = static_cast<double>(word % 2001) / 1000 - 1;
  return static_cast<uint64_t>(1e6 * std::cos(std::acos(cosine) / 3));
}

uint64_t hash_rounds(uint64_t word) {
  for (int round = 0; round < 20; ++round)
    word = std::rotl(word, 5) + (word ^ (word >> 30)) + 0x5a827999;
  return word;
}

using Kernel = uint64_t (*)(uint64_t);

std::vector<double> iteration_seconds(Kernel kernel, size_t calls, size_t iterations) {
  using Clock = std::chrono::steady_clock;
  static volatile uint64_t sink = 1;
  std::vector<double> seconds(iterations);
  Clock::time_point last = Clock::now();
  for (double& taken : seconds) {
    uint64_t word = sink;
    for (size_t i = 0; i < calls; ++i) word = (word + kernel(word)) * 0x9e3779b97f4a7c15 + 1;
    sink = word;
    const Clock::time_point now = Clock::now();
    taken = std::chrono::duration<double>(now - last).count();
    last = now;
  }
  return seconds;
}

}  // namespace

Timings measure_timings() {
  constexpr double kIterationS = 30e-6;  // As long as those of the simulated loops.
  constexpr size_t kIterations = 8000;
  // A desktop's or server's speed changes by far more than 3% with its clock and its neighbours. A
  // small board's does not, so only what varies within a few iterations is kept.
  constexpr size_t kAtOneSpeed = 16;
  constexpr size_t kTrialCalls = 256;
  Timings timings;
  for (const Kernel kernel :
       {count_by_clearing, count_by_shifting, integer_root, cubic_root, hash_rounds}) {
    const double call_s = median(iteration_seconds(kernel, kTrialCalls, 64)) / kTrialCalls;
    const auto calls = static_cast<size_t>(1 + kIterationS / std::max(call_s, 1e-9));
    const std::vector<double> seconds = iteration_seconds(kernel, calls, kIterations);
    std::vector<float>& relative = timings.emplace_back();
    for (auto first = seconds.begin(); first != seconds.end(); first += kAtOneSpeed) {
      const std::vector<double> part(first, first + kAtOneSpeed);
      const double usual_s = median(part);
      for (const double taken : part)
        relative.push_back(static_cast<float>(std::max(0.1, taken / usual_s)));
    }
  }
  return timings;
}

}  // namespace telltale::simulate
