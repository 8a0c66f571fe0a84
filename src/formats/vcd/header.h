#pragma once

#include <cstdint>
#include <string>
#include <unordered_map>
#include <vector>

#include "formats/format.h"
#include "formats/vcd/tokens.h"

namespace telltale::formats {

/// Numbers the identifier codes of a VCD. Writers hand out the shortest first, so those index a
/// table directly.
class VcdCodes {
 public:
  uint32_t add(std::string_view code);
  /// `kNoIndex` if it was not declared.
  uint32_t find(std::string_view code) const {
    const size_t slot = slot_of(code);
    if (slot != kNotFound) return slot < short_.size() ? short_[slot] : kNoIndex;
    const auto found = long_.find(std::string(code));
    return found == long_.end() ? kNoIndex : found->second;
  }
  size_t size() const { return size_; }

 private:
  static size_t slot_of(std::string_view code) {
    if (code.size() > 3) return kNotFound;
    size_t slot = 0;
    for (const char c : code) {
      if (c < '!' || c > '~') return kNotFound;
      slot = slot * 94 + (c - ' ');
    }
    return slot;
  }

  std::vector<uint32_t> short_;
  std::unordered_map<std::string, uint32_t> long_;
  uint32_t size_ = 0;
};

struct VcdVariable {
  std::string name;  ///< With its scopes, and without its range.
  size_t depth = 0;
  size_t width = 0;
  bool is_real = false;
  /// One; or, for a bus that was declared bit by bit, one for each bit from the lowest.
  std::vector<uint32_t> codes;
};

struct VcdHeader {
  std::vector<VcdVariable> variables;  ///< Those that hold numbers.
  size_t declared = 0;
  VcdCodes codes;
  double tick_s = kMissing;
  /// Vivado's logic analyser wrote it, so a tick is a sample.
  bool is_from_ila = false;
};

/// Reads up to the end of the definitions.
VcdHeader read_vcd_header(const ReadJob& job, VcdTokens& tokens);

}  // namespace telltale::formats
