#include "base/output_file.h"

#include <fcntl.h>
#include <fmt/core.h>

#include <cerrno>
#include <filesystem>
#include <random>

#include "base/error.h"

namespace telltale {

namespace fs = std::filesystem;

OutputFile::OutputFile(std::string path, mode_t mode) : path_(std::move(path)) {
  std::error_code absent;
  const fs::file_status existing = fs::status(path_, absent);
  if (fs::exists(existing) && !fs::is_regular_file(existing)) {
    file_ = Descriptor(::open(path_.c_str(), O_WRONLY | O_CLOEXEC));
  } else {
    if (fs::exists(existing)) {
      path_ = fs::canonical(path_);  // A link stays a link.
      mode &= static_cast<mode_t>(existing.permissions());
    }
    draft_path_ = fs::path(path_).replace_filename(
        fmt::format(".telltale-{:08x}.tmp", std::random_device()()));
    file_ = Descriptor(::open(draft_path_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode));
  }
  if (!file_) throw system_failure(path_, "cannot write");
}

void OutputFile::check(const std::string& path) {
  std::error_code absent;
  if (!fs::is_fifo(path, absent)) const OutputFile trial(path);  // Closing a pipe would end it.
}

OutputFile::~OutputFile() {
  if (!draft_path_.empty()) ::unlink(draft_path_.c_str());
}

void OutputFile::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(file_.get(), bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) throw system_failure(path_, "cannot write");
    if (written > 0) bytes.remove_prefix(written);
  }
}

void OutputFile::commit() {
  if (draft_path_.empty()) return;
  if (::fsync(file_.get()) != 0 || ::rename(draft_path_.c_str(), path_.c_str()) != 0) {
    throw system_failure(path_, "cannot write");
  }
  draft_path_.clear();
}

}  // namespace telltale
