#include "formats/vcd/selection.h"

#include <fmt/core.h>

#include <map>

#include "base/names.h"
#include "formats/trace/signal_choice.h"
#include "formats/trace/trace_limits.h"
#include "recording/signal_names.h"

namespace telltale::formats {
namespace {

/// The outermost that fits; of those the plainest name, and then the one that reaches most modules.
const VcdVariable* find_clock(const ReadJob& job, const VcdHeader& header) {
  const std::string& asked = job.options.clock;
  if (asked == "none" || (asked.empty() && header.is_from_ila)) return nullptr;
  std::vector<uint32_t> uses(header.codes.size());
  for (const VcdVariable& variable : header.variables) ++uses[variable.codes[0]];
  const VcdVariable* best = nullptr;
  std::tuple<size_t, int, uint32_t> best_standing;
  std::vector<std::string> wires;
  for (const VcdVariable& variable : header.variables) {
    if (variable.width != 1) continue;
    if (!asked.empty()) wires.push_back(variable.name);
    const int rank = asked.empty() ? clock_rank(variable.name) : fits_pattern(asked, variable.name);
    const std::tuple standing(SIZE_MAX - variable.depth, rank, uses[variable.codes[0]]);
    if (rank == 0 || standing <= best_standing) continue;
    best = &variable;
    best_standing = standing;
  }
  if (best != nullptr || asked.empty()) return best;
  constexpr size_t kMostListed = 20;
  wires.insert(wires.begin(), "none");
  throw job.input.error("no signal of one bit fits " + in_quotes(asked),
                        "give --clock one of: " + some_of(wires, kMostListed));
}

void keep_outermost(const ReadJob& job, std::vector<VcdSignal>& signals) {
  const size_t all = signals.size();
  std::erase_if(signals,
                [](const auto& signal) { return signal.variable->width > kMaxSignalBits; });
  if (signals.size() > kUsualSignals) {
    std::ranges::stable_sort(signals, {},
                             [](const auto& signal) { return signal.variable->depth; });
    signals.resize(kUsualSignals);
    std::ranges::sort(signals, {}, &VcdSignal::variable);
  }
  if (signals.size() == all) return;
  job.notes.warnings.add(
      fmt::format("only {} of {} signals were read, the outermost of up to {} bits: choose with "
                  "--signals",
                  signals.size(), all, kMaxSignalBits),
      job.input);
}

}  // namespace

VcdSelection select_variables(const ReadJob& job, const VcdHeader& header) {
  const std::vector<VcdVariable>& variables = header.variables;
  if (!job.options.signals.empty()) check_patterns(job, names_in(variables));
  std::vector<VcdSignal> signals;
  std::map<std::vector<uint32_t>, size_t> by_wires;
  for (size_t i = 0; i < variables.size(); ++i) {
    if (!is_chosen(job.options, variables[i].name)) continue;
    const auto [entry, is_new] = by_wires.try_emplace(variables[i].codes, signals.size());
    if (is_new) signals.push_back({&variables[i]});
    const VcdVariable*& named = signals[entry->second].variable;
    if (variables[i].depth < named->depth) named = &variables[i];
  }
  for (const VcdVariable& variable : variables) {
    const auto entry = by_wires.find(variable.codes);
    if (entry == by_wires.end() || signals[entry->second].variable->name == variable.name) continue;
    signals[entry->second].aliases.push_back(variable.name);
  }
  if (job.options.signals.empty()) keep_outermost(job, signals);
  if (signals.empty()) throw job.input.error("the file declares no signals that hold numbers");
  check_signal_count(job.input, signals.size());
  return {std::move(signals), find_clock(job, header)};
}

}  // namespace telltale::formats
