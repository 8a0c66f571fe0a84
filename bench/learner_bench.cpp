// Fits one kind to the columns of a table as they are, with no features, tuning or calibration, and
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

void measure(std::span<const std::string> words) {
  set_thread_limit(1);
  const Kind& kind = find_named(kinds(), words[0], "kind");
  const Examples training = read_examples(words[1]);
  const Examples test = read_examples(words[2]);
  Form form(TreeEnsemble({}, 0));
  const double seconds = cpu_seconds([&] { form = kind.fit(training, {kind.settings[0], 1}); });
  const std::vector<float> margins = form.margins(test.rows);
  std::array<size_t, 2> right{};
  for (size_t row = 0; row < margins.size(); ++row) {
    right[test.labels[row]] += (margins[row] > 0) == test.labels[row];
  }
  fmt::print("{{\"seconds\": {}, \"right\": [{}, {}]}}\n", seconds, right[0], right[1]);
}

}  // namespace
}  // namespace telltale::bench

int main(int argc, char** argv) {
  return telltale::bench::run_on_words(argc, argv, {"KIND", "TRAIN", "TEST"},
                                       telltale::bench::measure);
}
