#include "formats/capture/listing.h"

#include <filesystem>

#include "base/text.h"
#include "formats/collections/folder.h"
#include "formats/collections/manifest.h"
#include "formats/input/decode.h"
#include "formats/input/numbers.h"
#include "formats/input/scan.h"
#include "formats/table/column_names.h"

namespace telltale {
namespace {

using namespace formats;
namespace fs = std::filesystem;

/// None if the file is no manifest.
std::vector<Member> listed_in(const std::string& path, const ReadOptions& reading, size_t most) {
  constexpr size_t kHeadBytes = 4096;
  std::error_code absent;
  if (!fs::is_regular_file(path, absent)) return {};  // A pipe cannot be read twice.
  Input input = decoded(open_input(path));
  if (!is_manifest(input.peek(kHeadBytes).substr(0, kHeadBytes))) return {};
  Notes notes;
  return list_manifest({input, reading, notes}, most).members;
}

std::vector<Member> listed_under(const fs::path& folder, const ReadOptions& reading, size_t most) {
  std::vector<Member> members = listed_in(folder / "manifest.csv", reading, most);
  if (!members.empty()) return members;
  Notes notes;
  members = list_folder(folder, notes, most);
  if (members.empty()) {
    std::error_code unreadable;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, unreadable)) {
      if (is_capture(entry.path(), {}, false)) members.push_back({entry.path(), entry.path()});
    }
    std::ranges::sort(members, {}, &Member::path);
  }
  std::erase_if(members, [](const Member& member) { return member.path.ends_with(".sigmf-data"); });
  return members;
}

double number_in(const Member& member, const std::string& column, const std::string& cell) {
  if (const std::optional<LocalNumber> number = local_number(cell);
      number && !number->doubtful_mark)
    return number->value;
  throw Error(member.listed_at + ": " + in_quotes(cell) + " is not a plain number of " + column,
              "write it without units or thousands separators, as in 2400 or 2.4e6");
}

bool names_the_rate(const std::string& column) {
  return is_one_of(snake_case(column), {"sample_rate", "sample_rate_hz", "samplerate"});
}

/// Other manifests may have columns of these names too, so they must not decide alone.
bool is_listed_capture(const Member& member, CaptureOptions options, bool expected) {
  for (const auto& [name, cell] : member.tags) {
    if (equal_ignoring_case(name, "format")) options.format = cell;
    if (names_the_rate(name)) expected = true;
  }
  return is_capture(member.path, options, expected);
}

/// Takes the columns that describe a capture.
MonitoredRun describe(const Member& member, CaptureOptions& options) {
  MonitoredRun run{member.run};
  for (const auto& [name, cell] : member.tags) {
    const std::string column = lower_case(name);
    if (column == kLabelTag) run.label = cell;
    if (column == kProgramTag) run.program = cell;
    if (column == "format") options.format = cell;
    if (column == "cores") run.is_alone = number_in(member, column, cell) <= 1;
    if (names_the_rate(name)) options.sample_rate_hz = number_in(member, column, cell);
  }
  return run;
}

/// The first `most` files at a path, or none if the first is no capture.
std::vector<Member> capture_files(const std::string& path, const ReadOptions& reading,
                                  CaptureOptions& options, bool expected, size_t most) {
  if (is_one_of(options.format, {"manifest", "folder"})) options.format.clear();
  std::vector<Member> members;
  std::error_code absent;
  if (path != "-" && fs::is_directory(path, absent)) {
    members = listed_under(path, reading, most);
  } else {
    // Bare samples may start with anything, such as the mark of a compressed file.
    const bool is_bare = !options.format.empty() && !lower_case(path).ends_with("sv");
    if (!is_bare && !is_capture(path, {}, false)) members = listed_in(path, reading, most);
    if (members.empty()) members.push_back({path, path});
  }
  if (!members.empty() && !is_listed_capture(members[0], options, expected)) members.clear();
  return members;
}

}  // namespace

bool holds_captures(const std::string& path, const ReadOptions& reading, CaptureOptions options) {
  constexpr size_t kFilesOfOne = 2;  // Of SigMF, the samples and then their metadata.
  return !capture_files(path, reading, options, /*expected=*/false, kFilesOfOne).empty();
}

std::vector<MonitoredRun> list_captures(const std::string& path, const ReadOptions& reading,
                                        CaptureOptions options, bool expected) {
  std::vector<MonitoredRun> runs;
  for (const Member& member : capture_files(path, reading, options, expected, SIZE_MAX)) {
    CaptureOptions own = options;
    runs.push_back(describe(member, own));
    runs.back().open = [member, own] {
      try {
        return open_capture(member.path, own);
      } catch (const Error& error) {
        if (member.listed_at.empty()) throw;
        throw Error(member.listed_at + ": " + error.what(), error.hint());
      }
    };
  }
  return runs;
}

}  // namespace telltale
