#include "learn/dilute.h"

#include <algorithm>
#include <array>

#include "base/names.h"
#include "base/random.h"

namespace telltale {
namespace {

constexpr std::array kShares{0.5, 0.2, 0.1};
/// The benign partner changes this often, so that one copy meets many.
constexpr size_t kRowsPerPartner = 8;

LabelledRun diluted(const LabelledRun& run, double share,
                    const std::vector<const Recording*>& partners, Random& random) {
  const Recording& original = run.recording;
  Columns columns{.end_s = {original.end_s().begin(), original.end_s().end()},
                  .rows_are_sample_groups = true};
  for (const Channel& channel : original.channels())
    columns.channels.push_back({channel.name, channel.unit, channel.kind});

  for (size_t first = 0; first < original.row_count(); first += kRowsPerPartner) {
    const Recording& partner = *partners[random.below(partners.size())];
    const size_t offset = random.below(partner.row_count());
    for (size_t i = 0; i < columns.channels.size(); ++i) {
      const auto same = partner.find_channel(columns.channels[i].name);
      for (size_t row = first; row < std::min(first + kRowsPerPartner, original.row_count());
           ++row) {
        const double other =
            same ? partner.values(*same)[(offset + row) % partner.row_count()] : kMissing;
        columns.channels[i].values.push_back(share * original.values(i)[row] + (1 - share) * other);
      }
    }
  }
  return {{original.run(), std::move(columns)}, run.label};
}

}  // namespace

void add_diluted_runs(Folds& folds, const std::vector<std::string>& behaviours, uint64_t seed) {
  struct Choice {
    std::string_view name;
    Label label;
  };
  std::vector<Choice> choices;
  choices.reserve(folds.dataset.behaviours.size());
  for (const std::string& name : folds.dataset.behaviours) {
    choices.push_back({name, static_cast<Label>(choices.size() + 1)});
  }

  std::vector<LabelledRun>& runs = folds.dataset.runs;
  std::vector<std::vector<const Recording*>> partners(folds.count);
  for (size_t i = 0; i < runs.size() && !behaviours.empty(); ++i) {
    if (!runs[i].recording.columns().rows_are_sample_groups) {
      throw Error("--dilute needs recordings of timer samples", "make them with: telltale record");
    }
    if (!runs[i].has_malicious() && runs[i].recording.row_count() >= kRowsPerPartner) {
      partners[folds.fold_of[i]].push_back(&runs[i].recording);
    }
  }

  Random random(seed);
  std::vector<LabelledRun> added;
  for (const std::string& name : behaviours) {
    const Label label = find_named(choices, name, "behaviour").label;
    for (size_t i = 0; i < runs.size(); ++i) {
      const size_t fold = folds.fold_of[i];
      if (runs[i].label != label || partners[fold].empty()) continue;
      for (const double share : kShares) {
        added.push_back(diluted(runs[i], share, partners[fold], random));
        folds.fold_of.push_back(fold);
      }
    }
  }
  std::ranges::move(added, std::back_inserter(runs));
}

}  // namespace telltale
