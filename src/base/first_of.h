#pragma once

#include <algorithm>
#include <span>

namespace telltale {

/// A view of the first `most` items, or of all if there are no more.
template <typename Items>
auto first_of(const Items& items, size_t most) {
  return std::span(items).first(std::min(most, std::size(items)));
}

}  // namespace telltale
