#pragma once

#include "explain/finding.h"

namespace telltale {

/// For reasons drawn from a live process's registers, which can hold secrets. A feature such as a
/// register's highest value is that value, and a tree's tests come close to it.
inline void withhold_values(Why& why) {
  for (Reason& reason : why.reasons) reason.value = kMissing;
  why.path.clear();
}

}  // namespace telltale
