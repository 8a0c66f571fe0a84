#include <fmt/core.h>

#include "formats/capture/archive.h"
#include "formats/capture/readers.h"
#include "formats/capture/text_values.h"
#include "formats/input/decode.h"
#include "formats/zip/zip.h"

namespace telltale::formats {
namespace {

Input unpacked(const std::string& path) {
  Input input = open_input(path);
  if (!input.source().is_plain_file() || !is_zip(input.peek(4))) return decoded(std::move(input));
  const std::vector<std::string> names = archive_members(path);
  if (names.size() != 1) {
    throw Error(fmt::format("{}: the archive holds {} files, not one", path, names.size()),
                "unpack it, and name the files");
  }
  return decoded(open_archive_member(path, names[0]));
}

class TextCapture : public Capture {
 public:
  TextCapture(Input input, CaptureInfo info) : input_(std::move(input)), info_(std::move(info)) {}

  size_t read(std::span<Iq> samples) override {
    if (!values_) values_.emplace(input_);
    size_t count = 0;
    for (; count < samples.size(); ++count) {
      const std::optional<double> value = values_->next();
      if (!value) break;
      samples[count] = static_cast<float>(*value);
    }
    if (count == 0) info_.cut_short = input_.cut_short();
    return count;
  }

  const CaptureInfo& info() const override { return info_; }

 private:
  Input input_;
  CaptureInfo info_;
  std::optional<TextValues> values_;
};

}  // namespace

std::unique_ptr<Capture> open_text(const std::string& path, const CaptureOptions& options) {
  return std::make_unique<TextCapture>(unpacked(path),
                                       CaptureInfo{path, "text", "text", options.sample_rate_hz});
}

bool holds_one_column(const std::string& path) {
  try {
    Input input = unpacked(path);
    return TextValues(input).is_evident();
  } catch (const Error&) {
    return false;  // The reader that takes the file will say what is wrong with it.
  }
}

}  // namespace telltale::formats
