#include "formats/input/input.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>

#include "base/descriptor_names.h"
#include "formats/input/limits.h"

namespace telltale::formats {
namespace {

/// Small enough to stay in the processor's cache between the kernel's copy and the parse.
constexpr size_t kChunkBytes = size_t{128} << 10;

class DescriptorSource : public ByteSource {
 public:
  DescriptorSource(std::string name, Descriptor descriptor)
      : name_(std::move(name)), descriptor_(std::move(descriptor)) {}

  size_t read(std::span<char> buffer) override { return read_some(descriptor_, buffer, name_); }

  bool is_plain_file() const override {
    struct stat status {};
    return name_ != "-" && !descriptor_named(name_) && fstat(descriptor_.get(), &status) == 0 &&
           S_ISREG(status.st_mode);
  }

 private:
  std::string name_;
  Descriptor descriptor_;
};

class TextSource : public ByteSource {
 public:
  explicit TextSource(std::string_view text) : unread_(text) {}

  size_t read(std::span<char> buffer) override {
    const size_t count = unread_.copy(buffer.data(), buffer.size());
    unread_.remove_prefix(count);
    return count;
  }

 private:
  std::string_view unread_;
};

}  // namespace

Input::Input(std::string name, std::unique_ptr<ByteSource> source)
    : name_(std::move(name)), source_(std::move(source)) {}

Input::Input(std::string name, Descriptor descriptor)
    : name_(std::move(name)),
      source_(std::make_unique<DescriptorSource>(name_, std::move(descriptor))) {}

Input Input::of_text(std::string_view text, std::string name) {
  // Choosing a format makes dozens of these, so a short text is not copied.
  const bool is_short = text.size() <= kChunkBytes;
  Input input(std::move(name), std::make_unique<TextSource>(is_short ? "" : text));
  if (is_short) input.unread_ = text;
  input.at_end_ = is_short;
  return input;
}

std::string_view Input::peek(size_t count) {
  if (unread_.size() >= count || at_end_) return unread_;
  size_t size = unread_.size();
  if (count > capacity_) {
    capacity_ = std::max({count, 2 * capacity_, kChunkBytes});
    auto larger = std::make_unique_for_overwrite<char[]>(capacity_);
    unread_.copy(larger.get(), size);
    buffer_ = std::move(larger);
  } else if (size > 0) {
    std::memmove(buffer_.get(), unread_.data(), size);
  }
  while (size < count && !at_end_) {
    const size_t added = source_->read({buffer_.get() + size, capacity_ - size});
    at_end_ = added == 0;
    size += added;
  }
  return unread_ = {buffer_.get(), size};
}

bool Input::fetch_line(size_t& length) {
  while (true) {
    length = unread_.find(line_end_);
    if (length != std::string_view::npos) return true;
    if (line_number_ == 0 && line_end_ == '\n' && (at_end_ || unread_.size() >= kChunkBytes) &&
        unread_.find('\r') < unread_.size() - 1) {
      line_end_ = '\r';  // As spreadsheets on a Mac may save.
    } else if (unread_.size() >= kMaxLineBytes) {
      throw error(fmt::format("the line is longer than {} MiB", kMaxLineBytes >> 20),
                  "is this a text file?", line_number_ + 1);
    } else if (at_end_) {
      length = unread_.size();
      line_is_open_ = length > 0 && !source_->ended_early();
      return line_is_open_;
    } else {
      peek(2 * unread_.size() + 1);
    }
  }
}

std::string Input::place(size_t line) const {
  return fmt::format("{}:{}", name_, line != 0 ? line : std::max<size_t>(line_number_, 1));
}

Error Input::error(std::string_view cause, std::string hint, size_t line) const {
  return Error(fmt::format("{}: {}", place(line), cause), std::move(hint));
}

std::string Input::cut_short() const {
  return source_->ended_early() ? place(line_number_ + 1) + ": the encoded data is cut short" : "";
}

size_t read_some(const Descriptor& descriptor, std::span<char> buffer, std::string_view name) {
  while (true) {
    const ssize_t count = read(descriptor.get(), buffer.data(), buffer.size());
    if (count >= 0) return count;
    if (errno != EINTR) throw system_failure(name, "cannot read");
  }
}

Input open_input(const std::string& path) {
  Descriptor descriptor(path == "-" ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                    : open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!descriptor) throw system_failure(path, "cannot open");
  return {path, std::move(descriptor)};
}

}  // namespace telltale::formats
