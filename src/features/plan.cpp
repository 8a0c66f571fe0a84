#include "features/plan.h"

namespace telltale {

std::vector<Window> Windowing::windows(size_t frame_steps) const {
  if (whole_run() || frame_steps <= steps) return {{0, frame_steps}};
  std::vector<Window> all;
  for (size_t end = steps; end < frame_steps; end += hop) all.push_back({end - steps, end});
  all.push_back({frame_steps - steps, frame_steps});
  return all;
}

}  // namespace telltale
