#include "simulate/programs.h"

#include <algorithm>
#include <cmath>

namespace telltale::simulate {
namespace {

using Changed = std::pair<size_t, size_t>;

size_t loop_of(const Stint& stint) { return std::stoul(stint.label) - 1; }

/// Before, between, inside or after the program's own loops.
Changed add_loop(Script& script, Random& random) {
  Stint added{"injected", 0, between(random, 0.03, 0.09), random.bits()};
  const auto is_alike = [&](const Loop& loop) { return std::abs(added.hz / loop.hz - 1) < 0.03; };
  do {
    added.hz = between(random, 10e3, 65e3);
  } while (std::ranges::any_of(script.program->loops, is_alike));
  std::vector<Stint>& stints = script.stints;
  size_t at = random.below(stints.size() + 1);
  if (at < stints.size() && random.below(4) == 0) {
    stints[at].length_s /= 2;
    stints.insert(stints.begin() + at, Stint(stints[at]));
    ++at;
  }
  stints.insert(stints.begin() + at, added);
  return {at, at + 1};
}

template <int kPercent>
Changed change_speed(Script& script, Random& random) {
  const size_t at = random.below(script.stints.size());
  Stint& stint = script.stints[at];
  stint.label = "injected";
  stint.hz *= 1 + kPercent / 100.0;
  return {at, at + 1};
}

Changed skip_loop(Script& script, Random& random) {
  while (true) {
    const size_t at = 1 + random.below(script.stints.size() - 2);
    const std::vector<size_t>& allowed = script.program->loops[loop_of(script.stints[at - 1])].next;
    if (std::ranges::count(allowed, loop_of(script.stints[at + 1])) > 0) continue;
    script.stints.erase(script.stints.begin() + at);
    return {at, at};
  }
}

}  // namespace

const std::vector<Program>& programs() {
  static const std::vector<Program> table{
      {"bitcount",
       {{17.3e3, 0.11, {1}},
        {41.0e3, 0.08, {2}},
        {23.9e3, 0.09, {3}},
        {52.7e3, 0.07, {4}},
        {13.1e3, 0.10, {5}},
        {31.4e3, 0.08, {6}},
        {46.2e3, 0.12, {}}}},
      {"basicmath",
       {{27.6e3, 0.15, {1}}, {15.2e3, 0.12, {2}}, {58.3e3, 0.18, {3}}, {36.5e3, 0.10, {}}}},
      {"savat",
       {{20.0e3, 0.09, {1}}, {25.0e3, 0.09, {2, 3}}, {33.3e3, 0.09, {3}}, {50.0e3, 0.09, {0}}}},
      {"sha", {{43.6e3, 0.13, {1}}, {11.7e3, 0.20, {2}}, {62.1e3, 0.14, {}}}},
  };
  return table;
}

double Script::time_of(size_t stint) const {
  double time_s = start_s;
  for (size_t i = 0; i < stint; ++i) time_s += stints[i].length_s;
  return time_s;
}

Script benign_script(const Program& program, Random& random) {
  Script script{&program};
  size_t laps = 2 + random.below(2);
  for (size_t at = 0;;) {
    const Loop& loop = program.loops[at];
    script.stints.push_back({std::to_string(at + 1), loop.hz,
                             loop.usual_s * between(random, 0.8, 1.2),
                             static_cast<uint64_t>(loop.hz)});
    if (loop.next.empty() || (at + 1 == program.loops.size() && --laps == 0)) return script;
    at = loop.next[random.below(loop.next.size())];
  }
}

const std::vector<Injection>& injections() {
  static const std::vector<Injection> table{{"added-loop", add_loop},
                                            {"slower-loop", change_speed<-3>},
                                            {"faster-loop", change_speed<3>},
                                            {"illegal-transition", skip_loop}};
  return table;
}

}  // namespace telltale::simulate
