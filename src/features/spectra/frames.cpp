#include "features/spectra/frames.h"

#include "features/spectra/bands.h"

namespace telltale {

size_t FramePlan::value_count() const {
  if (kind == Kind::kSpectra) return 2 * Bands(*this).count();
  return kind == Kind::kLevels ? std::size(kLevelNames) : channels.size();
}

}  // namespace telltale
