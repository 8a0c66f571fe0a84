#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "formats/read.h"

namespace telltale::fuzz {

/// Each target defines it. An `Error` is a clean refusal; any other exception is a fault.
void try_input(std::string_view bytes);

/// Aborts if a promise of the library is broken.
void require(bool holds, const char* promise);

/// A file in tests/data.
std::string test_data(std::string_view name);

/// Writes a file in this process's own folder, and returns its path.
std::string scratch_file(std::string_view name, std::string_view bytes);

/// Several files in one input: each starts with a line "== NAME".
std::vector<std::pair<std::string, std::string_view>> files_in(std::string_view bytes);

/// Reads as the format that the content shows if that is among `names`, else as one of them. Then
/// it uses what was read, as `inspect` and a model would.
Reading read_as(std::initializer_list<std::string_view> names, std::string_view bytes,
                ReadOptions options = {});

/// A table of 64 timed rows with these columns, and some gaps.
Recording rows_of(const std::vector<std::string>& channels);

}  // namespace telltale::fuzz
