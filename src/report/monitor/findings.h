#pragma once

#include <string>

#include "models/monitor/follower.h"

namespace telltale {

/// "bitcount: unknown code between '2' and '3'".
std::string alert_text(const Monitor& monitor, const Alert& alert);

/// As `scan` prints a finding. With `timeline`, also each stay in a state.
std::string followed_json(const Monitor& monitor, const std::string& run, const Followed& followed,
                          bool timeline);
std::string followed_text(const Monitor& monitor, const std::string& run, const Followed& followed,
                          bool timeline);

/// A line for one frame, with the states that were running.
std::string frame_line(const Monitor& monitor, const std::string& run, const Followed& followed,
                       const Visit& frame, bool is_blind, bool as_json);

}  // namespace telltale
