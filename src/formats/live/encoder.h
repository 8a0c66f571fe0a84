#pragma once

#include <algorithm>
#include <array>
#include <string>
#include <string_view>
#include <unordered_set>
#include <utility>

#include "recording/live.h"

namespace telltale {

inline constexpr int kRecordingFormatVersion = 1;
/// Counts the times that optional fields or kinds of line were added.
inline constexpr int kRecordingFormatRevision = 3;

/// By `live::SocketCall::Kind`.
inline constexpr std::array<std::string_view, 5> kSocketCallNames{"", "connect", "send",
                                                                  "bulk-send", "receive"};

/// Makes the text of Telltale's own recordings: JSON Lines, laid out in docs/live.md.
class LiveEncoder {
 public:
  /// For an excerpt of a longer stream, `origin_ns` is the moment that becomes time 0.
  LiveEncoder(const live::Header& header, const std::string& run, int64_t origin_ns = 0);

  void write(const live::Event& event);
  /// The lines since the last call.
  std::string take() { return std::exchange(pending_, {}); }

 private:
  void add(const live::Process& process);
  void add(const live::Tick& tick);
  void add(const live::Exit& exit);
  void add(const live::Counts& counts);
  void add(const live::Trouble& trouble);
  void add(const live::Clock& clock);
  void add(const live::End& end);
  void add_code(const live::Code& code);
  int64_t since_origin(int64_t time_ns) const { return std::max<int64_t>(0, time_ns - origin_ns_); }

  int64_t origin_ns_;
  std::string pending_;
  std::unordered_set<uint64_t> written_codes_;
};

}  // namespace telltale
