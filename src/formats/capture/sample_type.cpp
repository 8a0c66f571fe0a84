#include "formats/capture/sample_type.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>

namespace telltale::formats {
namespace {

using Number = SampleType::Number;

/// As WAV files have them.
struct Signed24 {
  std::array<uint8_t, 3> bytes;
  explicit operator float() const {
    return static_cast<float>(bytes[0] + 0x100 * bytes[1] +
                              0x10000 * std::bit_cast<int8_t>(bytes[2]));
  }
};

template <typename Stored, bool kSwapped>
void decode_parts(const SampleType& type, const char* first, size_t stride, std::span<Iq> samples) {
  const float half_range = std::ldexp(1.0F, 8 * sizeof(Stored) - 1);
  const float scale = type.number == Number::kFloat ? 1 : 1 / half_range;
  const float zero = type.number == Number::kUnsigned ? half_range - 0.5F : 0;
  const auto part = [&](const char* at) {
    std::array<char, sizeof(Stored)> bytes;
    std::copy_n(at, bytes.size(), bytes.begin());
    if constexpr (kSwapped) std::ranges::reverse(bytes);
    return (static_cast<float>(std::bit_cast<Stored>(bytes)) - zero) * scale;
  };
  const bool is_complex = type.is_complex;
  for (Iq& sample : samples) {
    sample = {part(first), is_complex ? part(first + sizeof(Stored)) : 0};
    first += stride;
  }
}

struct Encoding {
  std::string_view name;
  Number number;
  size_t bytes;
  decltype(&decode_parts<float, false>) little_endian;
  decltype(little_endian) big_endian;
};

template <typename Stored>
constexpr Encoding encoding(std::string_view name, Number number) {
  return {name, number, sizeof(Stored), decode_parts<Stored, false>, decode_parts<Stored, true>};
}

constexpr std::array kEncodings{
    encoding<float>("f32", Number::kFloat),       encoding<double>("f64", Number::kFloat),
    encoding<int8_t>("i8", Number::kSigned),      encoding<int16_t>("i16", Number::kSigned),
    encoding<Signed24>("i24", Number::kSigned),   encoding<int32_t>("i32", Number::kSigned),
    encoding<uint8_t>("u8", Number::kUnsigned),   encoding<uint16_t>("u16", Number::kUnsigned),
    encoding<uint32_t>("u32", Number::kUnsigned),
};

const Encoding& encoding_of(const SampleType& type) {
  return *std::ranges::find_if(kEncodings, [&](const Encoding& entry) {
    return entry.number == type.number && entry.bytes == type.part_bytes;
  });
}

}  // namespace

std::optional<SampleType> SampleType::named(std::string_view name) {
  if (!name.starts_with('c') && !name.starts_with('r')) return std::nullopt;
  const bool big_endian = name.ends_with("_be");
  if (big_endian || name.ends_with("_le")) name.remove_suffix(3);
  const auto* found = std::ranges::find(kEncodings, name.substr(1), &Encoding::name);
  if (found == kEncodings.end()) return std::nullopt;
  return SampleType{name[0] == 'c', found->number, found->bytes, big_endian};
}

std::string SampleType::name() const {
  const char* order = is_big_endian ? "_be" : "_le";
  return fmt::format("{}{}{}", is_complex ? 'c' : 'r', encoding_of(*this).name,
                     part_bytes > 1 ? order : "");
}

void SampleType::decode(const char* first, size_t stride, std::span<Iq> samples) const {
  const Encoding& entry = encoding_of(*this);
  (is_big_endian ? entry.big_endian : entry.little_endian)(*this, first, stride, samples);
}

}  // namespace telltale::formats
