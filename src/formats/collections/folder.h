#pragma once

#include "formats/collections/members.h"

namespace telltale::formats {

/// Reads LABEL/PROGRAM/FILE, and LABEL/FILE where the program is not known, in order of name.
std::vector<Recording> read_folder(const std::string& path, const ReadOptions& options,
                                   Notes& notes);

/// Its first `most` files, unread.
std::vector<Member> list_folder(const std::string& path, Notes& notes, size_t most = SIZE_MAX);

}  // namespace telltale::formats
