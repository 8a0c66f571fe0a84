#include "cli/idle_flags.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/names.h"
#include "cli/console.h"
#include "learn/cascade.h"
#include "recording/labels.h"
#include "recording/pairing.h"

namespace telltale {
namespace {

bool has_channel_like(const Recording& recording, const std::string& start) {
  const auto is_like = [&](const Channel& channel) { return channel.name.starts_with(start); };
  return std::ranges::any_of(recording.channels(), is_like) ||
         (recording.pairing() != nullptr && has_channel_like(recording.pairing()->trace, start));
}

}  // namespace

void warn_if_given(const Arguments& arguments, const std::vector<std::string>& flags,
                   std::string_view why) {
  for (const std::string& flag : flags) {
    if (arguments.given.contains(flag))
      print_warning(fmt::format("{} has no effect: {}", flag, why));
  }
}

void warn_of_idle_training_flags(const Arguments& arguments, const Dataset& dataset) {
  warn_if_given(arguments,
                {"--fft", "--fft-step", "--averages", "--hop", "--paper-spectrum", "--restarts",
                 "--discover"},
                "it is for --kind marcnnet");
  if (arguments.training.counters == 0)
    warn_if_given(arguments, {"--rank"}, "it orders the events for --counters N");
  if (!arguments.training.cascade || !has_pairs(dataset))
    warn_if_given(arguments, {"--trace-kind"},
                  "only counters paired with a trace get a second stage");
  warn_of_unmatched_channels(arguments, dataset);
}

void warn_of_unmatched_channels(const Arguments& arguments, const Dataset& dataset) {
  for (const std::string& start : arguments.training.not_evidence) {
    if (std::ranges::any_of(dataset.runs, [&](const LabelledRun& run) {
          return has_channel_like(run.recording, start);
        }))
      continue;
    print_warning(
        fmt::format("--not-evidence {0} has no effect: no channel's name starts so", start),
        "see the names with: telltale inspect");
  }
}

void warn_of_unmatched_labels(const Arguments& arguments, const std::vector<Recording>& runs) {
  constexpr size_t kLabelsNamed = 8;
  if (arguments.benign_labels.empty()) return;
  std::set<std::string> keys;
  std::vector<std::string> labels;
  for (const Recording& run : runs) {
    for (const std::string_view label : labels_in(run)) {
      if (keys.insert(label_key(label)).second) labels.emplace_back(label);
    }
  }
  for (const std::string& label : arguments.benign_labels) {
    if (keys.contains(label_key(label))) continue;
    print_warning(fmt::format("--benign {} has no effect: no run has that label", label),
                  labels.empty() ? "" : "the labels are: " + some_of(labels, kLabelsNamed));
  }
}

void warn_of_idle_target_flags(const Arguments& arguments) {
  if (!arguments.files.empty())
    warn_if_given(arguments, {"--duration", "--freq", "--user-only"}, "files are not measured");
}

}  // namespace telltale
