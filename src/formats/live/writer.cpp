#include "formats/live/writer.h"

#include <filesystem>

namespace telltale {

LiveWriter::LiveWriter(const std::string& path, const live::Header& header, const std::string& run,
                       int64_t origin_ns)
    : replaces_(std::filesystem::exists(path)),
      file_(path, 0600),
      encoder_(header, run, origin_ns) {
  flush();
  replaces_ ? file_.keep_if_partial() : file_.commit();
}

void LiveWriter::write(const live::Event& event) {
  encoder_.write(event);
  if (!std::holds_alternative<live::End>(event)) return;
  flush();
  file_.commit();
}

}  // namespace telltale
