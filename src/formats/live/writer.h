#pragma once

#include <array>
#include <string>
#include <string_view>
#include <unordered_set>

#include "base/output_file.h"
#include "recording/live.h"

namespace telltale {

inline constexpr int kRecordingFormatVersion = 1;
/// Counts the times that optional fields were added, which earlier readers pass over.
inline constexpr int kRecordingFormatRevision = 2;

/// By `live::SocketCall::Kind`.
inline constexpr std::array<std::string_view, 5> kSocketCallNames{"", "connect", "send",
                                                                  "bulk-send", "receive"};

/// Writes Telltale's own recordings: JSON Lines, laid out in docs/live.md. The file is private.
///
/// A new file takes its name at once, so an interrupted recording reads up to the cut. One that
/// replaces another takes the name only at its `End`, so that the old one is never lost for a part.
class LiveWriter {
 public:
  LiveWriter(const std::string& path, const live::Header& header, const std::string& run);

  void write(const live::Event& event);
  /// Hands what was written to the operating system.
  void flush();

 private:
  void add(const live::Process& process);
  void add(const live::Tick& tick);
  void add(const live::Exit& exit);
  void add(const live::Counts& counts);
  void add(const live::Trouble& trouble);
  void add(const live::End& end);
  void add_code(const live::Code& code);

  bool replaces_;
  OutputFile file_;
  std::string pending_;
  std::unordered_set<uint64_t> written_codes_;
};

}  // namespace telltale
