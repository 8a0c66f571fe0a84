#include "report/html/raster.h"

#include <zlib.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace telltale {
namespace {

constexpr int kRasterShades = 64;

std::string big_endian(uint32_t value) {
  return {static_cast<char>(value >> 24), static_cast<char>(value >> 16),
          static_cast<char>(value >> 8), static_cast<char>(value)};
}

const Bytef* bytes_of(const std::string& text) {
  return reinterpret_cast<const Bytef*>(text.data());
}

std::string chunk(const std::string& type, const std::string& data) {
  const std::string body = type + data;
  return big_endian(data.size()) + body + big_endian(crc32_z(0, bytes_of(body), body.size()));
}

/// Its lightness rises steadily, so it reads the same without colour.
std::string palette() {
  constexpr std::array<std::array<double, 3>, 5> kStops{
      {{12, 14, 34}, {70, 36, 120}, {184, 55, 110}, {248, 142, 40}, {252, 250, 190}}};
  std::string colours;
  for (int shade = 0; shade < kRasterShades; ++shade) {
    const double place = shade * (kStops.size() - 1.0) / kRasterShades;
    const auto stop = static_cast<size_t>(place);
    for (size_t i = 0; i < 3; ++i)
      colours += static_cast<char>(
          std::lround(std::lerp(kStops[stop][i], kStops[stop + 1][i], place - stop)));
  }
  return colours;
}

std::string base64(const std::string& bytes) {
  constexpr std::string_view kDigits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  for (size_t first = 0; first < bytes.size(); first += 3) {
    const size_t count = std::min<size_t>(3, bytes.size() - first);
    uint32_t bits = 0;
    for (size_t i = 0; i < count; ++i) bits |= uint32_t{bytes_of(bytes)[first + i]} << (16 - 8 * i);
    for (size_t i = 0; i < 4; ++i) text += i <= count ? kDigits[(bits >> (18 - 6 * i)) & 63] : '=';
  }
  return text;
}

}  // namespace

std::string raster_url(const Matrix& shades) {
  std::string pixels;
  for (size_t row = 0; row < shades.rows(); ++row) {
    pixels += '\0';  // No filter.
    for (const float shade : shades.row(row))
      pixels +=
          static_cast<char>(std::fmin(std::fmax(shade * kRasterShades, 0), kRasterShades - 1));
  }
  uLongf size = compressBound(pixels.size());
  std::string packed(size, '\0');
  compress(reinterpret_cast<Bytef*>(packed.data()), &size, bytes_of(pixels), pixels.size());
  packed.resize(size);
  const std::string eight_bit_palette{8, 3, 0, 0, 0};
  return "data:image/png;base64," +
         base64("\x89PNG\r\n\x1a\n" +
                chunk("IHDR", big_endian(shades.columns()) + big_endian(shades.rows()) +
                                  eight_bit_palette) +
                chunk("PLTE", palette()) + chunk("IDAT", packed) + chunk("IEND", ""));
}

}  // namespace telltale
