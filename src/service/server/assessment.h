#pragma once

#include <string>
#include <vector>

#include "fleet/queue.h"
#include "models/judge.h"
#include "service/setup.h"

namespace telltale {

/// What a worker makes of a recording.
struct Assessment {
  Verdict verdict = Verdict::kBenign;
  /// Those that `watch` would tell of Telltale's own recordings; otherwise `scan`'s, unless benign.
  std::vector<Notice> findings;
};

/// What cannot be read or judged gives an `unknown` finding. The same recording gives the same ids.
Assessment assess(const fleet::Delivery& delivery, const std::string& host, const Setup& setup);

}  // namespace telltale
