#include "learn/dataset.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/error.h"
#include "base/random.h"
#include "base/text.h"
#include "recording/labels.h"

namespace telltale {
namespace {

constexpr size_t kMaxBehaviours = 200;

class Labeller {
 public:
  Labeller(std::string_view source, const std::vector<std::string>& benign_labels,
           Unlabelled unlabelled)
      : source_(source), unlabelled_(unlabelled) {
    for (const char* name : {"benign", "0", "normal", "no malware"}) labels_[name] = kBenignLabel;
    for (const std::string& name : benign_labels) labels_[label_key(name)] = kBenignLabel;
  }

  LabelledRun label(const Recording& recording) {
    LabelledRun run{recording, label_of(recording.tag(kLabelTag), recording)};
    std::vector<Label> rows;
    std::string_view previous = recording.tag(kLabelTag);
    Label current = run.label;
    for (size_t row = 0; row < recording.row_count(); ++row) {
      const std::string_view text = recording.tag_at(kLabelTag, row);
      if (!text.empty() && text != previous) {  // A blank cell continues the label above it.
        current = label_of(text, recording);
        previous = text;
      }
      rows.push_back(current);
    }
    if (std::ranges::count(rows, run.label) == std::ssize(rows)) return run;
    run.row_labels = std::move(rows);
    return run.slice(0, recording.row_count());
  }

  std::vector<std::string> behaviours;

 private:
  Label label_of(std::string_view text, const Recording& recording) {
    if (text.empty()) {
      if (unlabelled_ == Unlabelled::kAreBenign) return kBenignLabel;
      throw Error(fmt::format("{}: the run '{}' has no label", source_, recording.run()),
                  "give a table or manifest with a 'label' column (or name it with --label), or a "
                  "folder of LABEL/PROGRAM/FILE");
    }
    const auto [entry, is_new] = labels_.try_emplace(label_key(text), behaviours.size() + 1);
    if (is_new) behaviours.emplace_back(trim(text));
    if (behaviours.size() > kMaxBehaviours) {
      throw Error(fmt::format("{}: more than {} different labels", source_, kMaxBehaviours),
                  "labels name classes: is this the right column? Choose another with --label");
    }
    return entry->second;
  }

  std::string_view source_;
  Unlabelled unlabelled_;
  std::map<std::string, Label> labels_;
};

}  // namespace

bool LabelledRun::has_benign() const {
  return label == kBenignLabel || std::ranges::find(row_labels, kBenignLabel) != row_labels.end();
}

LabelledRun LabelledRun::slice(size_t begin, size_t end) const {
  LabelledRun part{recording.slice(begin, end), label};
  if (!changes()) return part;
  part.row_labels.assign(row_labels.begin() + begin, row_labels.begin() + end);
  const auto malicious =
      std::ranges::find_if(part.row_labels, [](Label l) { return l != kBenignLabel; });
  part.label = malicious == part.row_labels.end() ? kBenignLabel : *malicious;
  return part;
}

bool Dataset::labels_change() const { return std::ranges::any_of(runs, &LabelledRun::changes); }

Dataset Dataset::benign_part() const {
  Dataset part;
  for (const LabelledRun& run : runs) {
    if (!run.has_malicious()) part.runs.push_back(run);
    if (!run.has_malicious() || !run.changes()) continue;
    const size_t rows = run.row_labels.size();
    for (size_t begin = 0, row = 0; row <= rows; ++row) {
      if (row < rows && !run.is_malicious_at(row)) continue;
      if (begin < row) part.runs.push_back(run.slice(begin, row));
      begin = row + 1;
    }
  }
  if (part.runs.empty()) {
    throw Error("no label is benign, so there is no normal behaviour to learn",
                "benign, 0, normal and No Malware are benign; name another with --benign LABEL");
  }
  return part;
}

Dataset Dataset::sample(size_t most_per_class) const {
  const size_t malicious = std::ranges::count_if(runs, &LabelledRun::has_malicious);
  Random random(0);
  Dataset some{.behaviours = behaviours};
  for (const LabelledRun& run : runs) {
    const size_t of_its_class = run.has_malicious() ? malicious : runs.size() - malicious;
    if (random.below(of_its_class) < most_per_class) some.runs.push_back(run);
  }
  return some;
}

Dataset make_dataset(const std::vector<Recording>& recordings, std::string_view source,
                     const std::vector<std::string>& benign_labels, Unlabelled unlabelled) {
  Labeller labeller(source, benign_labels, unlabelled);
  Dataset dataset;
  dataset.runs.reserve(recordings.size());
  for (const Recording& recording : recordings) dataset.runs.push_back(labeller.label(recording));
  dataset.behaviours = std::move(labeller.behaviours);
  return dataset;
}

void require_both_classes(const Dataset& dataset, std::string_view source) {
  if (dataset.behaviours.empty()) {
    throw Error(
        fmt::format("{}: only one class: every run is labelled benign", source),
        "add runs that are labelled with a malicious behaviour, or learn what is normal with "
        "--benign-only");
  }
  if (std::ranges::none_of(dataset.runs, &LabelledRun::has_benign)) {
    const auto shown =
        std::span(dataset.behaviours).first(std::min<size_t>(8, dataset.behaviours.size()));
    throw Error(fmt::format("{}: only one class, since no label is benign (found: {})", source,
                            fmt::join(shown, ", ")),
                "benign, 0, normal and No Malware are benign; name another with --benign LABEL, or "
                "add benign runs");
  }
}

}  // namespace telltale
