#include <fmt/core.h>

#include "base/text.h"
#include "formats/capture/archive.h"
#include "formats/capture/readers.h"
#include "formats/input/decode.h"
#include "formats/input/numbers.h"
#include "formats/input/scan.h"
#include "formats/zip/zip.h"

namespace telltale::formats {
namespace {

/// Instruments write their settings above the values.
constexpr size_t kMostTitleLines = 64;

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

/// Without what a spreadsheet puts round a lone cell.
std::string_view cell_of(std::string_view line) {
  line = trim(line);
  while (line.ends_with(',') || line.ends_with(';')) line.remove_suffix(1);
  const bool is_quoted = line.size() >= 2 && line.starts_with('"') && line.ends_with('"');
  return trim(is_quoted ? line.substr(1, line.size() - 2) : line);
}

std::optional<double> value_of(std::string_view cell) {
  if (const std::optional<double> plain = plain_number(cell)) return plain;
  const std::optional<LocalNumber> local = local_number(cell);
  return local ? std::optional(local->value) : std::nullopt;
}

class TextCapture : public Capture {
 public:
  TextCapture(Input input, CaptureInfo info) : input_(std::move(input)), info_(std::move(info)) {}

  size_t read(std::span<Iq> samples) override {
    size_t count = 0;
    for (std::string_view line; count < samples.size() && input_.next_line(line);) {
      const std::string_view cell = cell_of(line);
      if (cell.empty() || cell.starts_with('#')) continue;
      if (const std::optional<double> value = value_of(cell)) {
        samples[count++] = static_cast<float>(*value);
        has_begun_ = true;
      } else if (has_begun_ || input_.line_number() > kMostTitleLines) {
        throw input_.error(in_quotes(cell) + " is not one number", kHint);
      }
    }
    if (!has_begun_) throw input_.error("no line holds one number", kHint);
    if (count == 0) info_.cut_short = input_.cut_short();
    return count;
  }

  const CaptureInfo& info() const override { return info_; }

 private:
  static constexpr const char* kHint =
      "a signal in text has a value on each line; for binary samples, name their type with "
      "--format";

  Input input_;
  CaptureInfo info_;
  bool has_begun_ = false;
};

}  // namespace

std::unique_ptr<Capture> open_text(const std::string& path, const CaptureOptions& options) {
  return std::make_unique<TextCapture>(unpacked(path),
                                       CaptureInfo{path, "text", "text", options.sample_rate_hz});
}

bool holds_one_column(const std::string& path) {
  constexpr size_t kLinesToSee = 16;
  try {
    Input input = unpacked(path);
    size_t values = 0;
    for (std::string_view line; values < kLinesToSee && input.next_line(line);) {
      if (input.line_number() > kMostTitleLines + kLinesToSee) break;
      if (!cell_of(line).empty()) values = plain_number(cell_of(line)) ? values + 1 : 0;
    }
    return values == kLinesToSee;
  } catch (const Error&) {
    return false;  // The reader that takes the file will say what is wrong with it.
  }
}

}  // namespace telltale::formats
