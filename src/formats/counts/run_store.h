#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "formats/format.h"
#include "formats/input/interner.h"

namespace telltale::formats {

/// Keeps and names the runs of one file.
///
/// Describing a channel takes over twenty times the memory of one count. So in a file of very many
/// runs, the later ones share their columns, as a table's do, and go without the figures that only
/// inform people: parts, running time and spread.
class RunStore {
 public:
  static constexpr size_t kMostDescribedRuns = 1'000;

  explicit RunStore(const ReadJob& job) : job_(job) {}

  /// A run without channels is left out.
  void add(Columns run);
  /// `cut_short` belongs to the last run.
  std::vector<Recording> finish(std::string cut_short);

 private:
  std::string next_name() const;
  void add_shared(const Columns& run);

  const ReadJob& job_;
  std::vector<Recording> runs_;
  std::optional<Columns> latest_;  ///< Held back, since it may turn out to be cut short.
  Interner layouts_;
  std::vector<std::shared_ptr<Columns>> shared_;  ///< For each layout.
};

}  // namespace telltale::formats
