#include "learn/trees/conjunction.h"

#include <algorithm>
#include <array>

namespace telltale {
namespace {

/// Returns the end of what it wrote. `out` may be the start of `entries`.
Entry* copy_meeting(const Bins& bins, BinCondition condition, std::span<const Entry> entries,
                    Entry* out) {
  // The bins that pass are one stretch of a ring, on which the missing bin joins the two ends.
  const uint8_t first = condition.above ? condition.last_left_bin + 1 : -condition.holds_if_missing;
  const uint8_t last =
      condition.above ? Bins::kMissingBin - !condition.holds_if_missing : condition.last_left_bin;
  const uint8_t length = last - first;
  const uint8_t* codes = bins.row(0) + condition.feature;
  const size_t stride = bins.feature_count();
  for (const Entry entry : entries) {
    *out = entry;
    out += static_cast<uint8_t>(codes[entry.row * stride] - first) <= length;
  }
  return out;
}

std::vector<Condition> tightest_conditions(const Bins& bins, const Conjunction& rule) {
  std::vector<Condition> conditions;
  for (const BinCondition& next : rule) {
    const float threshold = bins.edges(next.feature)[next.last_left_bin];
    const auto same = std::ranges::find_if(conditions, [&](const Condition& earlier) {
      return earlier.feature == next.feature && earlier.above == next.above;
    });
    if (same == conditions.end()) {
      conditions.push_back({next.feature, threshold, next.above, next.holds_if_missing});
      continue;
    }
    if ((threshold > same->threshold) == next.above) same->threshold = threshold;
    same->holds_if_missing &= next.holds_if_missing;
  }
  return conditions;
}

}  // namespace

std::vector<Entry> covered_by(const Bins& bins, std::span<const BinCondition> conditions,
                              std::span<const Entry> entries) {
  thread_local std::vector<Entry> scratch;
  scratch.resize(std::max(scratch.size(), entries.size()));
  for (const BinCondition& condition : conditions) {
    entries = {scratch.data(), copy_meeting(bins, condition, entries, scratch.data())};
  }
  return {entries.begin(), entries.end()};
}

Sums remove_covered(const Bins& bins, const Conjunction& rule, std::vector<Entry>& entries) {
  const std::vector<Entry> covered = covered_by(bins, rule, entries);
  auto next = covered.begin();
  std::erase_if(entries, [&](const Entry& entry) {
    const bool is_covered = next != covered.end() && next->row == entry.row;
    next += is_covered;
    return is_covered;
  });
  return sum_of(covered);
}

RuleList finish_rules(const Bins& bins, std::span<const Conjunction> rules,
                      const Examples& examples) {
  std::vector<Entry> rest = classification_entries(examples);
  std::vector<Rule> finished;
  for (const Conjunction& rule : rules) {
    const Sums sums = remove_covered(bins, rule, rest);
    if (sums.weight == 0) continue;
    finished.push_back({tightest_conditions(bins, rule), smoothed_log_odds(sums)});
  }
  return {std::move(finished), smoothed_log_odds(sum_of(rest)), bins.feature_count()};
}

}  // namespace telltale
