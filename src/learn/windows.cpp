#include "learn/windows.h"

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "base/parallel.h"
#include "base/random.h"
#include "features/extractor.h"
#include "features/wording.h"

namespace telltale {
namespace {

/// Runs of a table share their layout, which a thread then works out once for many.
constexpr size_t kBatches = 16;

Label commonest(std::span<const Label> labels) {
  std::vector<size_t> counts(std::ranges::max(labels) + 1);
  for (const Label label : labels) ++counts[label];
  return std::ranges::max_element(counts) - counts.begin();
}

RunWindows extract_run(const LabelledRun& run, const FeaturePlan& plan, Framer& framer,
                       Extractor& extractor) {
  const Frame frame = framer.frame(run.recording);
  const std::vector<Window> windows = plan.windowing.windows(frame.steps);
  RunWindows result{extractor.features(frame, windows), {}, run.has_malicious()};
  const std::vector<size_t> edges =
      run.changes() ? answered_rows(frame, windows) : std::vector<size_t>();

  std::vector<size_t> counted;
  for (size_t i = 0; i < windows.size(); ++i) {
    if (std::ranges::all_of(result.features.row(i), is_missing)) continue;
    counted.push_back(i);
    result.labels.push_back(
        run.changes()
            ? commonest(std::span(run.row_labels).subspan(edges[i], edges[i + 1] - edges[i]))
            : run.label);
  }
  if (counted.size() < windows.size()) result.features.keep_rows(counted);
  return result;
}

/// Copies of a run say nothing new, and would let one program outvote the others.
void drop_copies(const Dataset& dataset, std::vector<RunWindows>& runs) {
  std::set<std::tuple<std::string_view, Label, std::string_view>> seen;
  for (size_t i = 0; i < runs.size(); ++i) {
    const std::string_view program = dataset.runs[i].recording.tag(kProgramTag);
    if (program.empty() || runs[i].labels.size() != 1) continue;
    const std::span<const float> row = runs[i].features.row(0);
    const std::string_view bytes(reinterpret_cast<const char*>(row.data()), row.size_bytes());
    if (!seen.emplace(program, runs[i].labels[0], bytes).second)
      runs[i] = {Matrix(runs[i].features.columns())};
  }
}

void number_groups(const Dataset& dataset, std::vector<RunWindows>& runs) {
  constexpr size_t kFewestPrograms = 10;  // Holding out one of a handful measures luck.
  std::map<std::string_view, size_t> first_run;
  for (size_t i = 0; i < runs.size(); ++i)
    first_run.try_emplace(dataset.runs[i].recording.tag(kProgramTag), i);
  for (size_t i = 0; i < runs.size(); ++i) {
    const std::string_view program = dataset.runs[i].recording.tag(kProgramTag);
    runs[i].group = program.empty() || first_run.size() < kFewestPrograms ? i : first_run[program];
  }
}

}  // namespace

std::vector<size_t> answered_rows(const Frame& frame, std::span<const Window> windows) {
  std::vector<size_t> edges{0};
  for (const Window& window : windows) edges.push_back(frame.row_edges[window.end]);
  return edges;
}

std::vector<RunWindows> extract_windows(const Dataset& dataset, const FeaturePlan& plan) {
  std::vector<RunWindows> runs(dataset.runs.size());
  parallel_for(kBatches, [&](size_t batch) {
    Framer framer(plan.graph.inputs(), plan.grid);
    Extractor extractor(plan);
    for (size_t i = runs.size() * batch / kBatches; i < runs.size() * (batch + 1) / kBatches; ++i) {
      runs[i] = extract_run(dataset.runs[i], plan, framer, extractor);
    }
  });
  // Runs without a motif all look alike, and are no copies for that.
  if (plan.windowing.whole_run() && !reads_motifs(plan.graph, 0)) drop_copies(dataset, runs);
  if (plan.windowing.sequences) number_groups(dataset, runs);
  return runs;
}

std::vector<RunWindows> keep_features(const std::vector<RunWindows>& runs,
                                      std::span<const uint32_t> features) {
  std::vector<RunWindows> kept;
  kept.reserve(runs.size());
  for (const RunWindows& run : runs) {
    Matrix some(features.size(), run.features.rows());
    for (size_t row = 0; row < some.rows(); ++row) {
      std::ranges::transform(features, some.row(row).begin(),
                             [&](uint32_t feature) { return run.features.row(row)[feature]; });
    }
    kept.push_back({std::move(some), run.labels, run.malicious});
  }
  return kept;
}

bool starts_with_any(std::string_view channel, const std::vector<std::string>& prefixes) {
  return std::ranges::any_of(
      prefixes, [&](const std::string& prefix) { return channel.starts_with(prefix); });
}

void hide_channels(std::vector<RunWindows>& runs, const Graph& graph,
                   const std::vector<std::string>& prefixes) {
  const auto is_hidden = [&](const std::string& name) { return starts_with_any(name, prefixes); };
  for (uint32_t feature = 0; !prefixes.empty() && feature < graph.outputs().size(); ++feature) {
    if (std::ranges::none_of(feature_channels(graph, feature), is_hidden)) continue;
    for (RunWindows& run : runs) {
      Matrix& vectors = run.features.vectors();
      for (size_t row = 0; row < vectors.rows(); ++row) vectors.row(row)[feature] = NAN;
    }
  }
}

Examples gather_examples(const std::vector<RunWindows>& runs, size_t most_per_class,
                         const ExampleRule& rule) {
  const auto each_example = [&](const auto& visit) {
    for (size_t run = 0; run < runs.size(); ++run) {
      for (size_t i = 0; i < runs[run].labels.size(); ++i) {
        if (const auto positive = rule(run, runs[run].labels[i])) {
          visit(runs[run], i, *positive);
        }
      }
    }
  };
  std::array<size_t, 2> counts{};
  each_example([&](const RunWindows&, size_t, bool positive) { ++counts[positive]; });

  // At random, since a fixed stride could fall in step with the runs' length.
  Random random(0);
  Examples examples{Matrix(runs[0].features.columns())};
  each_example([&](const RunWindows& run, size_t window, bool positive) {
    if (random.below(counts[positive]) >= most_per_class) return;
    const std::span<const float> row = run.features.row(window);
    if (!run.features.are_sequences()) return examples.add(row, positive);
    examples.sequences.push_back({{row, run.features.columns()}, positive, run.group});
    examples.labels.push_back(positive);
  });
  return examples;
}

}  // namespace telltale
