#pragma once

#include <string>
#include <vector>

#include "formats/input/input.h"

// Tar and zip archives, read as streams, since captures can be larger than the memory.
namespace telltale::formats {

/// The files in it, without hidden ones.
std::vector<std::string> archive_members(const std::string& path);

Input open_archive_member(const std::string& path, const std::string& member);

}  // namespace telltale::formats
