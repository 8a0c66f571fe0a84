#include <fmt/core.h>

#include <filesystem>

#include "formats/capture/archive.h"
#include "formats/capture/binary.h"
#include "formats/capture/readers.h"
#include "formats/capture/sigmf_meta.h"

namespace telltale::formats {
namespace {

namespace fs = std::filesystem;

constexpr const char* kMeta = ".sigmf-meta";
constexpr const char* kData = ".sigmf-data";

/// Withholds the last bytes of an input, whose length need not be known.
class WithoutTrailer : public ByteSource {
 public:
  WithoutTrailer(Input input, size_t trailer) : input_(std::move(input)), trailer_(trailer) {}

  size_t read(std::span<char> buffer) override {
    const std::string_view bytes = input_.peek(trailer_ + 1);
    if (bytes.size() <= trailer_) return 0;
    const size_t count =
        bytes.copy(buffer.data(), std::min(buffer.size(), bytes.size() - trailer_));
    input_.skip(count);
    return count;
  }

 private:
  Input input_;
  size_t trailer_;
};

std::string only_meta_in(const std::string& archive) {
  std::vector<std::string> names = archive_members(archive);
  std::erase_if(names, [](const std::string& name) { return !name.ends_with(kMeta); });
  if (names.size() == 1) return names[0];
  throw Error(fmt::format("{}: the archive holds {} recordings, not one", archive, names.size()),
              "unpack it with tar, and name the .sigmf-meta files");
}

BinaryCapture::NextStretch stretches_of(const SigmfMeta& meta) {
  std::vector<SigmfMeta::Header> headers = meta.headers;
  if (headers.empty() || headers[0].sample > 0) headers.insert(headers.begin(), {0, 0});
  const uint64_t stride = meta.type.bytes() * meta.info.channels;
  return [headers, stride, next = size_t{0}](Input& input) mutable -> std::optional<uint64_t> {
    if (next == headers.size()) return std::nullopt;
    const SigmfMeta::Header header = headers[next++];
    skip_bytes(input, header.bytes);
    return next == headers.size() ? kToTheEnd : (headers[next].sample - header.sample) * stride;
  };
}

}  // namespace

std::unique_ptr<Capture> open_sigmf(const std::string& path, const CaptureOptions& options) {
  constexpr uint64_t kMaxTrailerBytes = uint64_t{16} << 20;
  const bool is_archive = !path.ends_with(kMeta) && !path.ends_with(kData);
  const auto open = [&](const fs::path& part) {
    return is_archive ? open_archive_member(path, part) : open_input(part);
  };
  const fs::path meta_path =
      is_archive ? fs::path(only_meta_in(path)) : fs::path(path).replace_extension(kMeta);
  SigmfMeta meta = read_sigmf_meta(open(meta_path), options.sample_rate_hz);
  meta.info.name = path;
  meta.info.format = "sigmf";

  // The specification keeps a dataset beside its metadata, so it can name no other folder.
  Input samples =
      open(meta.dataset.empty() ? fs::path(meta_path).replace_extension(kData)
                                : meta_path.parent_path() / fs::path(meta.dataset).filename());
  if (meta.trailing_bytes > kMaxTrailerBytes)
    throw Error(
        fmt::format("{}: core:trailing_bytes is over {} MiB", path, kMaxTrailerBytes >> 20));
  if (meta.trailing_bytes > 0)
    samples =
        Input(path, std::make_unique<WithoutTrailer>(std::move(samples), meta.trailing_bytes));
  auto capture = std::make_unique<BinaryCapture>(std::move(samples), meta.info, meta.type,
                                                 options.channel, stretches_of(meta));
  capture->expect_samples(meta.least_samples);
  return capture;
}

}  // namespace telltale::formats
