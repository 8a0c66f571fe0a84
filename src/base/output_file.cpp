#include "base/output_file.h"

#include <fcntl.h>
#include <fmt/core.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <random>

#include "base/descriptor_names.h"
#include "base/error.h"
#include "base/signals_held.h"

namespace telltale {
namespace {

namespace fs = std::filesystem;

std::string hidden_name_beside(const std::string& path) {
  return fs::path(path).replace_filename(
      fmt::format(".telltale-{:08x}.tmp", std::random_device()()));
}

std::string link_to(const Descriptor& file) { return fmt::format("/proc/self/fd/{}", file.get()); }

}  // namespace

OutputFile::OutputFile(std::string path, mode_t mode) : path_(std::move(path)) {
  std::error_code absent;
  const fs::file_status existing = fs::status(path_, absent);
  if (const std::optional<int> inherited = descriptor_named(path_)) {
    // The shell may have opened a file there, to which this adds.
    file_ = Descriptor(::fcntl(*inherited, F_DUPFD_CLOEXEC, 0));
  } else if (fs::exists(existing) && !fs::is_regular_file(existing)) {
    file_ = Descriptor(::open(path_.c_str(), O_WRONLY | O_CLOEXEC));
  } else {
    if (fs::exists(existing)) {
      path_ = fs::canonical(path_);  // A link stays a link.
      mode &= static_cast<mode_t>(existing.permissions());
    }
    open_draft(mode);
  }
  if (!file_) throw system_failure(path_, "cannot write");
}

void OutputFile::open_draft(mode_t mode) {
  is_draft_ = true;
  const fs::path folder = fs::path(path_).replace_filename(".");
  file_ = Descriptor(::open(folder.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, mode));
  // Only /proc can give it a name later.
  if (file_ && ::access(link_to(file_).c_str(), F_OK) == 0) return;
  draft_path_ = hidden_name_beside(path_);
  file_ = Descriptor(::open(draft_path_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode));
}

void OutputFile::check(const std::string& path) {
  std::error_code absent;
  if (!fs::is_fifo(path, absent)) const OutputFile trial(path);  // Closing a pipe would end it.
}

OutputFile::~OutputFile() {
  if (is_draft_ && !draft_path_.empty() && !keeps_draft_) ::unlink(draft_path_.c_str());
}

void OutputFile::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(file_.get(), bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) throw system_failure(path_, "cannot write");
    if (written > 0) bytes.remove_prefix(written);
  }
}

void OutputFile::sync() {
  if (is_draft_ && file_ && ::fsync(file_.get()) != 0) throw system_failure(path_, "cannot write");
}

bool OutputFile::try_name(const std::string& name) {
  std::error_code absent;
  if (fs::exists(fs::symlink_status(name, absent))) return false;
  const int status = draft_path_.empty() ? ::linkat(AT_FDCWD, link_to(file_).c_str(), AT_FDCWD,
                                                    name.c_str(), AT_SYMLINK_FOLLOW)
                                         : ::rename(draft_path_.c_str(), name.c_str());
  if (status != 0 && errno != EEXIST) throw system_failure(path_, "cannot write");
  if (status == 0) draft_path_ = name;
  return status == 0;
}

void OutputFile::give_hidden_name() {
  while (draft_path_.empty()) try_name(hidden_name_beside(path_));
}

void OutputFile::keep_if_partial() {
  if (!is_draft_) return;
  std::string name = path_ + ".partial";
  for (int number = 2; !try_name(name); ++number)
    name = fmt::format("{}.partial-{}", path_, number);
  keeps_draft_ = true;
}

void OutputFile::commit() {
  if (!is_draft_) return;
  sync();
  if (!try_name(path_)) {
    // No call puts a file without a name in the place of another.
    const SignalsHeld held;
    give_hidden_name();
    if (::rename(draft_path_.c_str(), path_.c_str()) != 0)
      throw system_failure(path_, "cannot write");
  }
  is_draft_ = false;
}

void write_file(const std::string& path, std::string_view bytes, mode_t mode) {
  OutputFile file(path, mode);
  file.write(bytes);
  file.commit();
}

}  // namespace telltale
