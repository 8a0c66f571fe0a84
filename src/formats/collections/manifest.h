#pragma once

#include "formats/collections/members.h"

// A table that lists recordings in its `path` column, and tags them with the others.
namespace telltale::formats {

bool is_manifest(std::string_view head);
std::vector<Recording> read_manifest(const ReadJob& job);

struct Manifest {
  std::vector<Member> members;
  ReadOptions options;  ///< For the members.
};

/// Reads the manifest alone, up to its first `most` files.
Manifest list_manifest(const ReadJob& job, size_t most = SIZE_MAX);

}  // namespace telltale::formats
