#pragma once

#include <fmt/core.h>

#include <string>

#include "fleet/names.h"
#include "recording/live.h"
#include "report/alerts/notice.h"

namespace telltale {

/// Keeps a header's calendar time right for the events that follow this one.
inline void follow_calendar(const live::Event& event, live::Header& header) {
  if (const auto* clock = std::get_if<live::Clock>(&event))
    header.unix_start_ns = clock->unix_start_ns;
}

/// For a finding that a watcher made on an event of that time. All of it comes from the stream, so
/// a replay, on any host, gives the same ids.
inline Stamp stamp_for(const Notice& notice, const live::Header& header, int64_t time_ns,
                       const std::string& host, const std::string& model) {
  const std::string what =
      fmt::format("{}\n{}\n{}\n{}\n{}\n{}", host, header.monotonic_start_ns + time_ns,
                  notice["run"], notice.label(), notice["reason"], notice.place().value("pid", -1));
  return {fleet::id_of(what), header.unix_start_ns > 0 ? header.unix_start_ns + time_ns : 0, host,
          model};
}

}  // namespace telltale
