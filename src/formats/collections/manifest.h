#pragma once

#include "formats/format.h"

// A table that lists recordings in its `path` column, and tags them with the others.
namespace telltale::formats {

bool is_manifest(std::string_view head);
std::vector<Recording> read_manifest(const ReadJob& job);

}  // namespace telltale::formats
