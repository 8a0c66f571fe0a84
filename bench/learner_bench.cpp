// Fits one kind to the columns of a table as they are, with no derived features or calibration, and
// tests it on another table.

#include <algorithm>

#include "base/names.h"
#include "base/parallel.h"
#include "formats/read.h"
#include "harness.h"
#include "learn/kinds.h"

namespace telltale::bench {
namespace {

/// Of a table with a run in each row.
Examples read_examples(const std::string& path) {
  const std::vector<Recording> runs = read_recordings(path).runs;
  Examples examples{Matrix(runs.at(0).channels().size())};
  std::vector<float> row(examples.rows.columns());
  for (const Recording& run : runs) {
    for (size_t i = 0; i < row.size(); ++i) row[i] = static_cast<float>(run.values(i)[0]);
    examples.add(row, run.tag(kLabelTag) != "benign");
  }
  return examples;
}

/// How many rows of each class.
std::array<size_t, 2> rightly_judged(const Form& form, const Examples& examples) {
  const std::vector<float> margins = form.margins(examples.rows);
  std::array<size_t, 2> right{};
  for (size_t row = 0; row < margins.size(); ++row) {
    right[examples.labels[row]] += (margins[row] > 0) == examples.labels[row];
  }
  return right;
}

/// By the balanced accuracy on every fourth training row.
double best_setting(const Kind& kind, const Examples& training) {
  if (kind.settings.size() == 1) return kind.settings[0];
  Examples kept{Matrix(training.rows.columns())};
  Examples held_out = kept;
  for (size_t row = 0; row < training.labels.size(); ++row) {
    (row % 4 == 0 ? held_out : kept).add(training.rows.row(row), training.labels[row]);
  }
  const auto weights = held_out.class_weights();
  return std::ranges::max(kind.settings, {}, [&](double setting) {
    const auto right = rightly_judged(kind.fit(kept, {setting, 1}), held_out);
    return weights[0] * right[0] + weights[1] * right[1];
  });
}

void measure(std::span<const std::string> words) {
  set_thread_limit(1);
  const Kind& kind = find_named(kinds(), words[0], "kind");
  const Examples training = read_examples(words[1]);
  const Examples test = read_examples(words[2]);
  Form form(TreeEnsemble({}, 0));
  const double seconds = cpu_seconds([&] {
    form = kind.fit(training, {best_setting(kind, training), 1});
  });
  const auto right = rightly_judged(form, test);
  fmt::print("{{\"seconds\": {}, \"right\": [{}, {}]}}\n", seconds, right[0], right[1]);
}

}  // namespace
}  // namespace telltale::bench

int main(int argc, char** argv) {
  return telltale::bench::run_on_words(argc, argv, {"KIND", "TRAIN", "TEST"},
                                       telltale::bench::measure);
}
