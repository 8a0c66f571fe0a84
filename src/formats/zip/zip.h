#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "formats/input/input.h"

namespace telltale::formats {

bool is_zip(std::string_view head);

/// A zip archive, held in memory since its index is at its end. It unpacks no more than
/// `kMaxArchiveBytes` in all, whatever its entries claim, and writes no file.
class Zip {
 public:
  /// Reads the rest of the input.
  explicit Zip(Input& input);

  /// The content of an entry, in any letter case; nothing if there is none.
  std::optional<std::string> unpack(std::string_view path);

 private:
  std::string name_;
  std::string bytes_;
  size_t unpacked_bytes_ = 0;
};

}  // namespace telltale::formats
