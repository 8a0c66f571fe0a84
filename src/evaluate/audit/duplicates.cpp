#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>

#include "evaluate/audit/checks.h"

namespace telltale::checks {
namespace {

/// Below this share, copies cannot move a figure by much.
constexpr double kLeastShare = 0.01;

/// Equal for runs with the same values, whatever their names; 0 if the run counted nothing.
uint64_t fingerprint(const Recording& recording) {
  const auto hash = [](std::span<const double> values) {
    return std::hash<std::string_view>()(
        {reinterpret_cast<const char*>(values.data()), values.size_bytes()});
  };
  uint64_t print = 0;
  for (size_t channel = 0; channel < recording.channels().size(); ++channel) {
    const double total = recording.total(channel);
    if (is_missing(total) || total == 0) continue;
    const std::span<const double> rows = recording.values(channel);
    print += (hash(rows.empty() ? std::span(&total, 1) : rows) | 1) *
             std::hash<std::string>()(recording.channels()[channel].name);
  }
  return print;
}

}  // namespace

Doubts duplicates(const Exhibit& exhibit) {
  const Folds folds = make_folds(exhibit.dataset, exhibit.split);
  struct Copies {
    size_t count = 0;
    size_t first_fold = 0;
    bool cross_folds = false;
  };
  std::unordered_map<uint64_t, Copies> by_print;
  for (size_t i = 0; i < folds.fold_of.size(); ++i) {
    const uint64_t print = fingerprint(folds.dataset.runs[i].recording);
    if (print == 0) continue;
    Copies& copies = by_print[print];
    if (copies.count++ == 0) copies.first_fold = folds.fold_of[i];
    copies.cross_folds |= copies.first_fold != folds.fold_of[i];
  }
  size_t leaked = 0;
  for (const auto& [print, copies] : by_print) leaked += copies.cross_folds ? copies.count : 0;
  const double share = static_cast<double>(leaked) / folds.fold_of.size();
  if (share < kLeastShare) return {};
  return {{"duplicates", "",
           fmt::format("{} of {} {} ({:.0f}%) have an exact duplicate in another fold, so the "
                       "model is tested on what it was trained on.",
                       leaked, folds.fold_of.size(), folds.by == "sample" ? "samples" : "runs",
                       100 * share),
           share}};
}

}  // namespace telltale::checks
