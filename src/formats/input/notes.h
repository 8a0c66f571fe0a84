#pragma once

#include <string_view>
#include <vector>

#include "formats/input/input.h"
#include "formats/input/interner.h"
#include "formats/read.h"

namespace telltale::formats {

/// Counts each kind of remark, and keeps the place where it first applied.
class NoteList {
 public:
  /// For the input's latest line, unless another is given.
  void add(std::string_view what, const Input& input, size_t line = 0) {
    ReadNote& note = find(what);
    if (note.count++ == 0) note.first_place = input.place(line);
  }

  void add(const ReadNote& other) {
    ReadNote& note = find(other.what);
    if (note.count == 0) note.first_place = other.first_place;
    note.count += other.count;
  }

  const std::vector<ReadNote>& all() const { return notes_; }

 private:
  ReadNote& find(std::string_view what) {
    const auto [index, is_new] = kinds_.intern(what);
    if (is_new) notes_.push_back({std::string(what), 0, {}});
    return notes_[index];
  }

  Interner kinds_;
  std::vector<ReadNote> notes_;
};

struct Notes {
  NoteList skipped;
  NoteList warnings;
  decltype(Reading::log_names) log_names;
};

}  // namespace telltale::formats
