#include "formats/collections/manifest.h"

#include <algorithm>
#include <filesystem>

#include "base/text.h"
#include "formats/collections/members.h"
#include "formats/input/numbers.h"
#include "formats/input/scan.h"
#include "formats/table/column_names.h"
#include "formats/table/csv_rows.h"
#include "formats/table/side_rows.h"

namespace telltale::formats {
namespace {

namespace fs = std::filesystem;

bool is_path_column(std::string_view name) { return equal_ignoring_case(name, "path"); }

std::string locate(const std::string& manifest, std::string cell) {
  const fs::path folder = fs::path(manifest).parent_path();
  std::error_code ignored;
  // A manifest written on Windows.
  if (!fs::exists(folder / cell, ignored)) {
    std::ranges::replace(cell, '\\', '/');
    if (cell.size() > 2 && cell.starts_with('"') && cell.ends_with('"'))
      cell = cell.substr(1, cell.size() - 2);
  }
  return folder.empty() && cell == "-" ? "./-" : (folder / cell).string();
}

/// Only a row that names no file can be a total. A remark could be the name of a lost file.
bool is_no_listing(const CsvRows& rows, std::span<const ColumnRole> roles, const fs::path& path) {
  const std::string_view first = rows.cells()[0];
  if (!is_commented_out(first) && !is_summary(rows.cells(), roles)) return false;
  std::error_code ignored;
  return !fs::exists(path, ignored) || (is_commented_out(first) && !path.native().ends_with(first));
}

/// Takes the cells of the columns `trace`, `join` and `offset`. False for any other.
bool add_to_pairing(const Input& input, const std::string& column, std::string_view cell,
                    Member& member) {
  if (column == "trace") {
    member.trace_path = locate(input.name(), std::string(cell));
  } else if (column == "join") {
    const std::string join = lower_case(cell);
    if (!is_one_of(join, {"time", "functions", "markers"})) {
      throw input.error(in_quotes(cell) + " is not a way to join", "write time or functions");
    }
    member.join = join == "time" ? Join::kTime : Join::kFunctions;
  } else if (is_one_of(column, {"offset", "offset_s"})) {
    const std::optional<LocalNumber> offset = local_number(cell);
    if (!offset || !std::isfinite(offset->value)) {
      throw input.error(in_quotes(cell) + " is not an offset",
                        "give the second of the counters' run at which the trace starts");
    }
    member.trace_offset_s = offset->value;
  } else {
    return false;
  }
  return true;
}

/// Gives each of the options' column names to the manifest if it has that column, and else to
/// the tables that it lists.
std::pair<ReadOptions, ReadOptions> share_options(const ReadOptions& options,
                                                  const std::vector<std::string>& header) {
  ReadOptions own = options;
  ReadOptions listed = options;
  for (const auto column : {&ReadOptions::label_column, &ReadOptions::run_column,
                            &ReadOptions::program_column, &ReadOptions::time_column}) {
    const bool is_own = std::ranges::any_of(header, [&](const std::string& name) {
      return equal_ignoring_case(name, options.*column);
    });
    // Labels are the business of any manifest with more than paths, so a slip there is reported.
    const bool is_expected = column == &ReadOptions::label_column && header.size() > 1;
    ((is_own || is_expected ? listed : own).*column).clear();
  }
  return {own, listed};
}

}  // namespace

bool is_manifest(std::string_view head) {
  const std::optional<CsvLayout> layout = find_csv_layout(head);
  return layout && std::ranges::any_of(layout->header, is_path_column);
}

Manifest list_manifest(const ReadJob& job, size_t most) {
  Input& input = job.input;
  if (job.is_member) {
    throw input.error("a manifest cannot be part of another manifest or of a folder",
                      "list the recordings themselves");
  }
  CsvRows rows(job);
  const std::vector<std::string>& header = rows.header();
  const size_t path_column = std::ranges::find_if(header, is_path_column) - header.begin();
  if (path_column == header.size()) {
    throw input.error("the manifest has no column named \"path\"", "list the recordings in one");
  }
  const auto [own_options, listed_options] = share_options(job.options, header);
  const std::vector<ColumnRole> roles =
      assign_roles({input, own_options, job.notes}, headings_of(header));

  bool has_pairs = false;
  for (size_t i = 0; i < header.size(); ++i) {
    // An option may have given the column another job.
    has_pairs |= equal_ignoring_case(header[i], "trace") && roles[i] == ColumnRole::kMeasured;
  }

  std::vector<Member> members;
  Interner paths;
  while (members.size() < most && rows.next()) {
    const std::string path(rows.cells()[path_column]);
    Member member{locate(input.name(), path), path, {}, input.place()};
    if (is_no_listing(rows, roles, path.empty() ? "" : member.path)) {
      rows.skip_comment();
      continue;
    }
    if (path.empty()) throw input.error("the path is blank", "name a recording, or remove the row");
    if (!paths.intern(member.path).second) job.notes.warnings.add("files listed twice", input);
    for (size_t i = 0; i < header.size(); ++i) {
      const std::string_view cell =
          roles[i] == ColumnRole::kLabel ? plain_label(rows.cells()[i]) : rows.cells()[i];
      if (cell.empty() || i == path_column) continue;
      if (has_pairs && add_to_pairing(input, lower_case(header[i]), cell, member)) continue;
      if (roles[i] == ColumnRole::kRun) {
        member.run = cell;
      } else {
        member.tags.emplace_back(tag_name(header[i], roles[i]), cell);
      }
    }
    members.push_back(std::move(member));
  }
  if (members.size() < most && input.source().ended_early())
    throw Error(input.cut_short(), "copy the manifest again");
  if (members.empty()) throw input.error("the manifest lists no files", "add a row for each");
  return {std::move(members), listed_options};
}

std::vector<Recording> read_manifest(const ReadJob& job) {
  const Manifest manifest = list_manifest(job);
  return read_members(manifest.members, manifest.options, job.notes);
}

}  // namespace telltale::formats
