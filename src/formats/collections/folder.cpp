#include "formats/collections/folder.h"

#include <algorithm>
#include <filesystem>

#include "formats/collections/members.h"
#include "formats/input/scan.h"

namespace telltale::formats {
namespace {

namespace fs = std::filesystem;

using Tags = decltype(Member::tags);

/// What the folders at each depth name.
constexpr std::string_view kLevels[] = {kLabelTag, kProgramTag};

std::vector<fs::path> sorted_entries(const fs::path& folder) {
  try {
    std::vector<fs::path> entries(fs::directory_iterator(folder), {});
    std::ranges::sort(entries);
    return entries;
  } catch (const fs::filesystem_error& error) {
    throw Error(folder.string() + ": cannot list: " + error.code().message());
  }
}

void gather(const fs::path& folder, const Tags& tags, std::vector<Member>& members, Notes& notes,
            size_t most) {
  for (const fs::path& entry : sorted_entries(folder)) {
    if (members.size() == most) return;
    const std::string name = entry.filename();
    std::error_code ignored;  // A broken link is read, and so reported.
    const fs::file_status status = fs::status(entry, ignored);
    if (name.starts_with('.') || name.starts_with("~$") ||
        is_one_of(name, {"__MACOSX", "Thumbs.db", "desktop.ini"})) {
      notes.skipped.add({"hidden files and folders", 1, entry});
    } else if (fs::is_directory(status) && tags.size() < std::size(kLevels)) {
      Tags inner = tags;
      inner.emplace_back(kLevels[tags.size()], name);
      gather(entry, inner, members, notes, most);
    } else if (tags.empty() || fs::is_directory(status) || fs::is_other(status)) {
      notes.skipped.add({"entries that are not LABEL/PROGRAM/FILE", 1, entry});
    } else {
      members.push_back({entry, entry, tags});
    }
  }
}

}  // namespace

std::vector<Member> list_folder(const std::string& path, Notes& notes, size_t most) {
  std::vector<Member> members;
  gather(path, {}, members, notes, most);
  return members;
}

std::vector<Recording> read_folder(const std::string& path, const ReadOptions& options,
                                   Notes& notes) {
  const std::vector<Member> members = list_folder(path, notes);
  if (members.empty()) {
    throw Error(path + ": the folder holds no LABEL/PROGRAM/FILE",
                "arrange the recordings like benign/gzip/1.txt, or list them in a manifest");
  }
  return read_members(members, options, notes);
}

}  // namespace telltale::formats
