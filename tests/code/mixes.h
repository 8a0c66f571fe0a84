#pragma once

#include <string_view>
#include <vector>

#include "code/mix.h"

namespace telltale::testing {

/// The channels of one family, such as "code.reach.", that are above 0; without that prefix.
inline std::vector<std::string_view> channels_set(const Mix& mix, std::string_view family) {
  std::vector<std::string_view> names;
  for (size_t channel = 0; channel < mix.size(); ++channel) {
    if (mix[channel] > 0 && kMixChannels[channel].starts_with(family)) {
      names.push_back(kMixChannels[channel].substr(family.size()));
    }
  }
  return names;
}

}  // namespace telltale::testing
