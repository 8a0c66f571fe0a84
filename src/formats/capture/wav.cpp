// Not by libsndfile, which stops after the first of the many data chunks that some receivers write.
#include <fmt/core.h>

#include "formats/capture/binary.h"
#include "formats/capture/readers.h"

namespace telltale::formats {
namespace {

constexpr size_t kChunkHeadBytes = 8;

template <typename Number>
Number number_at(std::string_view bytes, size_t offset) {
  Number number = 0;
  std::memcpy(&number, bytes.data() + offset, sizeof number);
  return number;
}

/// Moves past the head of the next chunk of that name, and returns its size.
std::optional<uint32_t> find_chunk(Input& input, std::string_view name) {
  while (true) {
    const std::string_view head = input.peek(kChunkHeadBytes);
    if (head.size() < kChunkHeadBytes) return std::nullopt;
    const auto size = number_at<uint32_t>(head, 4);
    const bool is_wanted = head.starts_with(name);
    input.skip(kChunkHeadBytes);
    if (is_wanted) return size;
    skip_bytes(input, uint64_t{size} + size % 2);
  }
}

SampleType read_format(Input& input, CaptureInfo& info) {
  constexpr uint16_t kPcm = 1;
  constexpr uint16_t kFloat = 3;
  constexpr uint16_t kExtensible = 0xfffe;
  const uint32_t size = find_chunk(input, "fmt ").value_or(0);
  const std::string_view chunk = input.peek(std::min(size, 64U)).substr(0, size);
  if (chunk.size() < 16) throw Error(info.name + ": the WAV file has no format chunk");
  auto coding = number_at<uint16_t>(chunk, 0);
  if (coding == kExtensible && chunk.size() >= 26) coding = number_at<uint16_t>(chunk, 24);
  const auto channels = number_at<uint16_t>(chunk, 2);
  const auto bits = number_at<uint16_t>(chunk, 14);
  info.sample_rate_hz = number_at<uint32_t>(chunk, 4);
  info.channels = channels == 2 ? 1 : channels;
  skip_bytes(input, uint64_t{size} + size % 2);

  const char number = coding == kFloat ? 'f' : bits == 8 ? 'u' : 'i';
  const auto type =
      SampleType::named(fmt::format("{}{}{}", channels == 2 ? 'c' : 'r', number, bits));
  if (type && channels > 0 && (coding == kPcm || coding == kFloat)) return *type;
  throw Error(fmt::format("{}: the WAV file has coding {}, {} bits and {} channels", info.name,
                          coding, bits, channels),
              "save it as plain PCM or floating point");
}

}  // namespace

std::unique_ptr<Capture> open_wav(const std::string& path, const CaptureOptions& options) {
  constexpr size_t kFileHeadBytes = 12;
  Input input = open_input(path);
  const std::string_view head = input.peek(kFileHeadBytes);
  if (head.size() < kFileHeadBytes || head.substr(8, 4) != "WAVE" ||
      !(head.starts_with("RIFF") || head.starts_with("RF64"))) {
    throw Error(path + ": not a WAV file", "for bare samples, name their type with --format");
  }
  input.skip(kFileHeadBytes);
  CaptureInfo info{path, "wav"};
  const SampleType type = read_format(input, info);
  if (!is_missing(options.sample_rate_hz)) info.sample_rate_hz = options.sample_rate_hz;

  const auto next_chunk = [padding = 0U](Input& from) mutable -> std::optional<uint64_t> {
    // A writer that cannot seek back leaves the size at zero, or near the greatest.
    constexpr uint32_t kLeastPlaceholder = 0x7fff0000;
    skip_bytes(from, padding);
    const std::optional<uint32_t> size = find_chunk(from, "data");
    if (!size) return std::nullopt;
    padding = *size % 2;
    return *size == 0 || *size >= kLeastPlaceholder ? kToTheEnd : *size;
  };
  return std::make_unique<BinaryCapture>(std::move(input), info, type, options.channel, next_chunk);
}

}  // namespace telltale::formats
