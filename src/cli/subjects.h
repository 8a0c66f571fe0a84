#pragma once

#include <memory>
#include <string>
#include <vector>

#include "formats/read.h"

namespace telltale {

/// What gets one verdict: a run, or all the processes of one of Telltale's own recordings.
struct Judged {
  std::string name;
  const Recording* run = nullptr;
  std::shared_ptr<const live::Log> log;  ///< If there is one, it is judged in place of the run.
};

/// The reading must outlive them.
std::vector<Judged> subjects_of(const Reading& reading, const std::string& path);

}  // namespace telltale
