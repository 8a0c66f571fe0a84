#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <fstream>
#include <optional>
#include <sstream>
#include <unordered_set>

#include "base/descriptor.h"
#include "service/outputs/sink.h"

namespace telltale {
namespace {

/// Takes back the start of a line that a full disk cut, unless someone else has written since.
bool take_back(int descriptor, off_t bytes) {
  const off_t end = ::lseek(descriptor, 0, SEEK_CUR);
  struct stat status {};
  return ::fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode) && status.st_size == end &&
         ::ftruncate(descriptor, end - bytes) == 0 && ::lseek(descriptor, -bytes, SEEK_CUR) >= 0;
}

/// Returns 0, or the `errno` of a failure. `done` says how much stays written.
int write_line(int descriptor, std::string_view text, size_t& done) {
  while (done < text.size()) {
    const ssize_t written = ::write(descriptor, text.data() + done, text.size() - done);
    const int cause = errno;
    if (written >= 0) {
      done += written;
    } else if (cause == EAGAIN) {
      pollfd room{descriptor, POLLOUT};
      ::poll(&room, 1, -1);
    } else if (cause != EINTR) {
      if (done > 0 && take_back(descriptor, static_cast<off_t>(done))) done = 0;
      return cause;
    }
  }
  done = 0;
  return 0;
}

/// Empty unless it is a regular file that can be read.
std::string last_bytes_of(const std::string& path, uintmax_t most) {
  std::error_code irregular;
  const uintmax_t size = std::filesystem::file_size(path, irregular);
  if (irregular) return "";
  std::string bytes(std::min(size, most), '\0');
  std::ifstream file(path, std::ios::binary);
  file.seekg(static_cast<std::streamoff>(size - bytes.size()));
  bytes.resize(file.read(bytes.data(), std::ssize(bytes)).gcount());
  return bytes;
}

class DescriptorSink final : public Sink {
 public:
  DescriptorSink(int descriptor, std::string name)
      : descriptor_(descriptor), name_(std::move(name)) {}

  void write(const Message& message) override {
    errno = write_line(descriptor_, message.text, done_);
    if (errno == EPIPE) throw ReaderGone(name_ + ": its reader has gone");
    if (errno != 0) throw system_failure(name_, "cannot write");
  }

 private:
  int descriptor_;
  std::string name_;
  size_t done_ = 0;
};

class FileSink final : public Sink {
 public:
  explicit FileSink(std::string path) : path_(std::move(path)) {}

  void write(const Message& message) override {
    if (!is_open_by_name() && !open()) {
      if (errno == ENXIO) throw Error(path_ + ": the pipe has no reader");
      throw system_failure(path_, "cannot write");
    }
    size_t done = 0;
    const int cause = write_line(file_.get(), std::exchange(line_end_, "") + message.text, done);
    if (cause == 0) return;
    file_ = Descriptor();
    errno = cause;
    throw system_failure(path_, "cannot write");
  }

  /// It is first called before any finding, which shows a log shipper the file.
  void rest() override {
    if (file_ || open()) ::fdatasync(file_.get());
  }

 private:
  bool open() {
    file_ = Descriptor();
    const int opened = ::open(
        path_.c_str(), O_WRONLY | O_APPEND | O_CREAT | O_NONBLOCK | O_NOCTTY | O_CLOEXEC, 0640);
    if (opened < 0) return false;
    file_ = Descriptor(opened);
    const std::string last = last_bytes_of(path_, 1);
    line_end_ = last.empty() || last == "\n" ? "" : "\n";
    return true;
  }

  bool is_open_by_name() const {
    struct stat named {};
    struct stat held {};
    return file_ && ::stat(path_.c_str(), &named) == 0 && ::fstat(file_.get(), &held) == 0 &&
           named.st_dev == held.st_dev && named.st_ino == held.st_ino;
  }

  std::string path_;
  Descriptor file_;
  std::string line_end_;  ///< For a line that a crash cut, so that it does not spoil the next.
};

class ResumedSink final : public Sink {
 public:
  ResumedSink(std::string path, std::unique_ptr<Sink> sink)
      : path_(std::move(path)), sink_(std::move(sink)) {}

  void write(const Message& message) override {
    if (!lines_) {
      lines_.emplace();
      std::istringstream tail(last_bytes_of(path_, kMostQueuedBytes));
      for (std::string line; std::getline(tail, line);) lines_->insert(line + '\n');
    }
    // Without their ids, two findings can read the same.
    const bool is_unique = message.text.find(message.id) != std::string::npos;
    if (!is_unique || !lines_->contains(message.text)) sink_->write(message);
  }

  void rest() override { sink_->rest(); }

 private:
  std::string path_;
  std::unique_ptr<Sink> sink_;
  std::optional<std::unordered_set<std::string>> lines_;
};

}  // namespace

std::unique_ptr<Sink> descriptor_sink(int descriptor, std::string name) {
  return std::make_unique<DescriptorSink>(descriptor, std::move(name));
}

std::unique_ptr<Sink> file_sink(std::string path) {
  return std::make_unique<FileSink>(std::move(path));
}

std::unique_ptr<Sink> resumed_sink(std::string path, std::unique_ptr<Sink> sink) {
  return std::make_unique<ResumedSink>(std::move(path), std::move(sink));
}

}  // namespace telltale
