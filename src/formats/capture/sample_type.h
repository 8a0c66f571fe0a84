#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "recording/capture.h"

namespace telltale::formats {

/// How a file stores one sample of one channel.
struct SampleType {
  enum class Number : uint8_t { kFloat, kSigned, kUnsigned };

  bool is_complex = false;
  Number number = Number::kFloat;
  size_t part_bytes = 4;
  bool is_big_endian = false;

  /// Of SigMF's names, such as "cf32_le" or "ru8". Without a byte order, it is little-endian.
  static std::optional<SampleType> named(std::string_view name);
  std::string name() const;
  size_t bytes() const { return part_bytes * (is_complex ? 2 : 1); }

  /// Takes a sample every `stride` bytes. Integers are scaled to lie between -1 and 1.
  void decode(const char* first, size_t stride, std::span<Iq> samples) const;
};

}  // namespace telltale::formats
