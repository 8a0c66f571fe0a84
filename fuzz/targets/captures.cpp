#include <array>

#include "formats/capture/capture.h"
#include "harness.h"

namespace telltale::fuzz {
namespace {

std::unique_ptr<Capture> open_by_content(std::string_view bytes) {
  if (const auto files = files_in(bytes); files.size() == 2) {
    scratch_file("a.sigmf-data", files[1].second);
    return open_capture(scratch_file("a.sigmf-meta", files[0].second), {});
  }
  if (bytes.starts_with('R')) return open_capture(scratch_file("a.wav", bytes), {});
  if (bytes.starts_with("a.sigmf")) return open_capture(scratch_file("a.sigmf", bytes), {});
  const std::string path = scratch_file("a.txt", bytes);
  is_capture(path, {}, /*expected=*/true);
  return open_capture(path, {.sample_rate_hz = 1000});
}

}  // namespace

void try_input(std::string_view bytes) {
  const std::unique_ptr<Capture> capture = open_by_content(bytes);
  for (std::array<Iq, 100> samples; capture->read(samples) > 0;) {
  }
  for (const Annotation& annotation : capture->info().annotations)
    require(annotation.begin_s <= annotation.end_s, "an annotation runs forwards");
}

}  // namespace telltale::fuzz
