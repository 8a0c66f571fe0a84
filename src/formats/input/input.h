#pragma once

#include <cstring>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "base/descriptor.h"
#include "base/error.h"

namespace telltale::formats {

/// Bytes that come in chunks: a file, a pipe, or a decoder over another source.
class ByteSource {
 public:
  virtual ~ByteSource() = default;
  /// Fills the start of `buffer`, and returns how many bytes came: none only at the end.
  virtual size_t read(std::span<char> buffer) = 0;
  /// Once at the end: whether the encoding shows that more should have come.
  virtual bool ended_early() const { return false; }
  /// Whether the bytes are those of a file that another program could open by name.
  virtual bool is_plain_file() const { return false; }
  /// So many of the bytes that came take no memory of their own, however often they repeat.
  virtual void note_shared(size_t /*bytes*/) {}
};

/// A window that slides over a source, handing out bytes or lines, and knowing where it is.
/// Every view that it returns lasts until the next call that reads.
class Input {
 public:
  Input(std::string name, std::unique_ptr<ByteSource> source);
  Input(std::string name, Descriptor descriptor);
  /// Over `text`, which must outlive it.
  static Input of_text(std::string_view text, std::string name = {});

  /// The unread bytes at hand: at least `count`, unless the source ends first.
  std::string_view peek(size_t count = 1);
  void skip(size_t count) { unread_.remove_prefix(count); }

  /// The next line, without its end. The last line of a source that ended early is withheld.
  bool next_line(std::string_view& line) {
    size_t length = unread_.find(line_end_);
    if (length == std::string_view::npos && !fetch_line(length)) return false;
    line = {unread_.data(), length};
    skip(length + (line_is_open_ ? 0 : 1));
    while (line.ends_with('\r')) line.remove_suffix(1);
    ++line_number_;
    return true;
  }
  /// Whether the latest line ran into the end of the source, and so may be cut short.
  bool line_is_open() const { return line_is_open_; }
  size_t line_number() const { return line_number_; }

  const std::string& name() const { return name_; }
  const ByteSource& source() const { return *source_; }
  ByteSource& source() { return *source_; }
  /// "name:line", for the latest line unless another is given.
  std::string place(size_t line = 0) const;
  Error error(std::string_view cause, std::string hint = {}, size_t line = 0) const;
  /// Once at the end: a value for `Columns::cut_short`, from what the source knows.
  std::string cut_short() const;

 private:
  bool fetch_line(size_t& length);

  std::string name_;
  std::unique_ptr<ByteSource> source_;
  std::unique_ptr<char[]> buffer_;
  size_t capacity_ = 0;
  std::string_view unread_;
  size_t line_number_ = 0;
  char line_end_ = '\n';
  bool at_end_ = false;
  bool line_is_open_ = false;
};

/// `ByteSource::read` for a descriptor. `name` is for the message if it fails.
size_t read_some(const Descriptor& descriptor, std::span<char> buffer, std::string_view name);

/// Opens a file, or standard input for "-", as it is stored.
Input open_input(const std::string& path);

}  // namespace telltale::formats
