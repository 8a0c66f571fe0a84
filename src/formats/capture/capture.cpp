#include "formats/capture/capture.h"

#include <fmt/format.h>

#include <filesystem>

#include "base/names.h"
#include "formats/capture/binary.h"
#include "formats/capture/readers.h"
#include "formats/input/scan.h"

namespace telltale {
namespace {

using namespace formats;

struct CaptureFormat {
  std::string_view name;
  std::string_view endings;  ///< Of files' names, each followed by a space.
  std::unique_ptr<Capture> (*open)(const std::string&, const CaptureOptions&);
  std::string_view sample_type;  ///< Of bare samples, which need no reader of their own.
};

constexpr CaptureFormat kFormats[] = {
    {"sigmf", ".sigmf-meta .sigmf-data .sigmf .sigmf.gz .sigmf.xz .sigmf.zip ", open_sigmf},
    {"wav", ".wav ", open_wav},
    {"text", "", open_text},
    // Universal Radio Hacker counts the bits of both parts.
    {"cu8", ".cu8 .complex16u ", nullptr, "cu8"},
    {"cs8", ".cs8 .complex16s ", nullptr, "ci8"},
    {"cs16", ".cs16 .sc16 .complex32s ", nullptr, "ci16"},
    {"cf32", ".cf32 .fc32 .cfile .complex ", nullptr, "cf32"},
};

/// The name of the format that the options or the file's name give, or none.
std::string format_of(const std::string& path, const CaptureOptions& options) {
  if (!options.format.empty()) return lower_case(options.format);
  const std::string name = lower_case(path);
  for (const CaptureFormat& format : kFormats) {
    for (std::string_view rest = format.endings; !rest.empty();) {
      const size_t length = rest.find(' ');
      if (name.ends_with(rest.substr(0, length))) return std::string(format.name);
      rest.remove_prefix(length + 1);
    }
  }
  return {};
}

std::unique_ptr<Capture> open_as(const std::string& name, const std::string& path,
                                 const CaptureOptions& options) {
  std::optional<SampleType> type = SampleType::named(name);
  if (!type) {
    const CaptureFormat& format = find_named(kFormats, name, "format of a signal");
    if (format.open != nullptr) return format.open(path, options);
    type = SampleType::named(format.sample_type);
  }
  return std::make_unique<BinaryCapture>(
      open_input(path), CaptureInfo{path, name, {}, options.sample_rate_hz},
      type.value_or(SampleType()), options.channel, [](Input&) { return kToTheEnd; });
}

}  // namespace

std::unique_ptr<Capture> open_capture(const std::string& path, const CaptureOptions& options) {
  const std::string format = format_of(path, options);
  std::unique_ptr<Capture> capture = open_as(format.empty() ? "text" : format, path, options);
  const CaptureInfo& info = capture->info();
  if (is_missing(info.sample_rate_hz)) {
    throw Error(path + ": the file does not give its sample rate",
                "give it in samples a second, as in --sample-rate 2.4e6");
  }
  if (info.sample_rate_hz < 1e-3 || info.sample_rate_hz > 1e12) {
    throw Error(fmt::format("{}: {} is not a sample rate", path, info.sample_rate_hz),
                "give the right one with --sample-rate");
  }
  if (options.channel >= info.channels) {
    throw Error(fmt::format("{}: there is no channel {}: it has {}", path, options.channel + 1,
                            info.channels));
  }
  return capture;
}

bool is_capture(const std::string& path, const CaptureOptions& options, bool expected) {
  if (const std::string format = format_of(path, options); !format.empty()) {
    return SampleType::named(format) ||
           std::ranges::find(kFormats, format, &CaptureFormat::name) != std::end(kFormats);
  }
  if (!is_missing(options.sample_rate_hz)) return true;
  std::error_code absent;
  return (expected || lower_case(path).ends_with(".zip")) &&
         std::filesystem::is_regular_file(path, absent) && holds_one_column(path);
}

std::vector<std::string> capture_format_names() { return names_in(kFormats); }

}  // namespace telltale
