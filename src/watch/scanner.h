#pragma once

#include "formats/subjects.h"
#include "watch/watcher.h"

namespace telltale {

/// Gives each subject one verdict. The model must outlive it.
class Scanner {
 public:
  explicit Scanner(const Model& model) : model_(model), judge_(model) {}

  /// The processes of a log are followed as a watcher would, if the model judges each by itself.
  Finding operator()(const Judged& subject, WatchOptions options);

 private:
  const Model& model_;
  Judge judge_;
};

}  // namespace telltale
