#pragma once

#include <hwy/targets.h>

namespace telltale {

template <typename Check>
void on_every_vector_target(Check check) {
  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    check();
    hwy::SetSupportedTargetsForTest(0);
  }
}

}  // namespace telltale
