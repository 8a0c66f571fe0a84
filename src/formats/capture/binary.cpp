#include "formats/capture/binary.h"

#include <fmt/core.h>

#include <algorithm>

namespace telltale::formats {

BinaryCapture::BinaryCapture(Input input, CaptureInfo info, SampleType type, size_t channel,
                             NextStretch next_stretch)
    : input_(std::move(input)),
      info_(std::move(info)),
      type_(type),
      channel_(channel),
      next_stretch_(std::move(next_stretch)) {
  info_.is_complex = type.is_complex;
  info_.sample_type = type.name();
}

size_t BinaryCapture::read(std::span<Iq> samples) {
  const size_t stride = type_.bytes() * info_.channels;
  while (!at_end_ && left_in_stretch_ < stride) {
    const std::optional<uint64_t> next =
        left_in_stretch_ == 0 ? next_stretch_(input_) : std::nullopt;
    if (!next) finish(left_in_stretch_ == 0);
    left_in_stretch_ = next.value_or(0);
  }
  if (at_end_) return 0;
  const std::string_view bytes = input_.peek(stride);
  const size_t count =
      std::min<uint64_t>({samples.size(), bytes.size() / stride, left_in_stretch_ / stride});
  if (count == 0) {
    finish(bytes.empty() && left_in_stretch_ == kToTheEnd);
    return 0;
  }
  type_.decode(bytes.data() + channel_ * type_.bytes(), stride, samples.first(count));
  input_.skip(count * stride);
  if (left_in_stretch_ != kToTheEnd) left_in_stretch_ -= count * stride;
  count_ += count;
  return count;
}

void BinaryCapture::finish(bool is_whole) {
  at_end_ = true;
  if (count_ == 0) throw Error(info_.name + ": the capture has no samples");
  if (is_whole && count_ >= expected_ && !input_.source().ended_early()) return;
  info_.cut_short =
      fmt::format("{}: the capture is cut short after {} samples", info_.name, count_);
}

bool skip_bytes(Input& input, uint64_t count) {
  while (count > 0) {
    const size_t step = std::min<uint64_t>(count, input.peek().size());
    if (step == 0) return false;
    input.skip(step);
    count -= step;
  }
  return true;
}

}  // namespace telltale::formats
