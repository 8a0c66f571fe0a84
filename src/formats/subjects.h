#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "formats/read.h"

namespace telltale {

/// What gets one verdict: a run, or all the processes of one of Telltale's own recordings.
struct Judged {
  std::string name;
  std::optional<Recording> run;
  std::shared_ptr<const live::Log> log;  ///< If there is one, it is judged in place of the run.

  /// A log is taken as one run of all its processes, interval by interval.
  Recording as_one_run() const;
};

std::vector<Judged> subjects_of(const Reading& reading);

}  // namespace telltale
