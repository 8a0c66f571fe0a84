#include "features/plan.h"

#include <algorithm>

namespace telltale {

std::vector<Window> Windowing::windows(size_t frame_steps) const {
  if (whole_run()) return {{0, frame_steps}};
  const auto ending_at = [this](size_t end) { return Window{end - std::min(end, steps), end}; };
  std::vector<Window> all;
  for (size_t end = hop; end < frame_steps; end += hop) all.push_back(ending_at(end));
  all.push_back(ending_at(frame_steps));
  return all;
}

}  // namespace telltale
