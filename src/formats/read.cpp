#include "formats/read.h"

#include <fmt/format.h>

#include <filesystem>

#include "base/text.h"
#include "formats/arff/arff.h"
#include "formats/collections/folder.h"
#include "formats/collections/manifest.h"
#include "formats/format.h"
#include "formats/ila/ila.h"
#include "formats/input/decode.h"
#include "formats/input/scan.h"
#include "formats/live/reader.h"
#include "formats/perf_data/perf_data.h"
#include "formats/perf_script/perf_script.h"
#include "formats/perf_stat/perf_stat.h"
#include "formats/register_dump/register_dump.h"
#include "formats/simpleperf/simpleperf.h"
#include "formats/table/csv.h"
#include "formats/trace_table/trace_table.h"
#include "formats/vcd/vcd.h"
#include "formats/xlsx/xlsx.h"
#include "formats/zip/zip.h"

namespace telltale {
namespace formats {
namespace {

/// The first to recognise a file reads it, so the least demanding come last.
constexpr Format kFormats[] = {
    {"telltale", is_live_log, read_live_log},
    {"perf-data", is_perf_data, read_perf_data},
    {"ila", is_ila, read_ila},
    {"xlsx", is_zip, read_xlsx},
    {"vcd", is_vcd, read_vcd},
    {"perf-script", is_perf_script, read_perf_script},
    {"simpleperf", is_simpleperf, read_simpleperf},
    {"perf-stat", is_perf_stat, read_perf_stat},
    {"arff", is_arff, read_arff},
    {"manifest", is_manifest, read_manifest},
    {"register-dump", is_register_dump, read_register_dump},
    {"trace-table", is_trace_table, read_trace_table},
    {"table", is_csv, read_csv},
};
constexpr std::string_view kFolder = "folder";

constexpr size_t kHeadBytes = size_t{128} << 10;

/// What people are likely to pass by mistake. A reader for one of these must take it off this list.
constexpr std::pair<std::string_view, std::string_view> kForeignSignatures[] = {
    {"\177ELF", "a program"},
    {"\x89PNG", "a PNG image"},
    {"\xff\xd8\xff", "a JPEG image"},
    {"%PDF", "a PDF document"},
    {"\3757zXZ", "compressed with xz"},
    {"BZh9", "compressed with bzip2"},
    {"telltale-model ", "a model"},
    {"\xd0\xcf\x11\xe0", "an xls or encrypted workbook, or another Office document"},
};

std::string known_formats() {
  return fmt::format("the formats are {}; files may be compressed with gzip or zstd",
                     fmt::join(format_names(), ", "));
}

const Format& format_named(std::string_view name) {
  const Format* format = std::ranges::find(kFormats, name, &Format::name);
  if (format == std::end(kFormats)) {
    throw Error("unknown format " + in_quotes(name), known_formats());
  }
  return *format;
}

void refuse_foreign(const Input& input, std::string_view head) {
  for (const auto& [signature, what] : kForeignSignatures) {
    if (!head.starts_with(signature)) continue;
    throw input.error(fmt::format("not a recording: the file is {}", what), known_formats());
  }
}

Reading finish(std::string_view format, std::vector<Recording> runs, const Notes& notes) {
  return {std::string(format), std::move(runs), notes.skipped.all(), notes.warnings.all(),
          notes.log_names};
}

Reading read_decoded(Input input, const ReadOptions& options, bool is_member) {
  Notes notes;
  const ReadJob job{input, options, notes, is_member};
  const Format* format = choose_format(input, options);
  if (format == nullptr) {
    // Counts may follow any amount of a program's own output.
    std::vector<Recording> runs = find_perf_stat(job);
    if (!runs.empty()) return finish("perf-stat", std::move(runs), notes);
    throw input.error(input.source().ended_early()
                          ? "the file is cut short"
                          : "not a recording: no counts, samples or table of numbers",
                      known_formats(), 1);
  }
  return finish(format->name, format->read(job), notes);
}

}  // namespace

const Format* choose_format(Input& input, const ReadOptions& options) {
  // Wide tables need more than usual to show a header and a row.
  std::string_view head = input.peek(kHeadBytes);
  if (head.find('\n', head.find('\n') + 1) == kNotFound) head = input.peek(16 * kHeadBytes);
  if (trim(head).empty() && head.size() < kHeadBytes) {
    throw input.error(
        input.source().ended_early() ? "the file is cut short" : "the file is empty",
        "perf stat writes to standard error: record with `perf stat -o FILE` or `2> FILE`");
  }
  if (!options.format.empty()) {
    const Format& named = format_named(options.format);
    // For a workbook, it is the format of the sheets.
    return is_zip(head) && named.read != read_ila ? &format_named("xlsx") : &named;
  }
  refuse_foreign(input, head);
  for (const Format& format : kFormats) {
    if (format.recognises(head)) return &format;
  }
  if (head.find('\0') != kNotFound) {
    throw input.error("not a recording: the file is binary, or UTF-16 without a byte-order mark",
                      known_formats());
  }
  return nullptr;
}

Reading read_member(const std::string& path, const ReadOptions& options) {
  return read_decoded(decoded(open_input(path)), options, /*is_member=*/true);
}

}  // namespace formats

Reading read_recordings(const std::string& path, const ReadOptions& options) {
  std::error_code ignored;  // Opening the file will say what is wrong with it.
  if (options.format == formats::kFolder ||
      (path != "-" && std::filesystem::is_directory(path, ignored))) {
    formats::Notes notes;
    return formats::finish(formats::kFolder, formats::read_folder(path, options, notes), notes);
  }
  return formats::read_decoded(formats::decoded(formats::open_input(path)), options,
                               /*is_member=*/false);
}

Reading read_received(std::string_view bytes, const std::string& name) {
  formats::Input input = formats::decoded(formats::Input::of_text(bytes, name));
  const formats::Format* format = formats::choose_format(input, {});
  if (format != nullptr && (format->name == "perf-data" || format->name == "manifest")) {
    throw input.error(fmt::format("a {} file is not read from another host", format->name),
                      "send each recording itself, or the output of perf script");
  }
  // A member may list no other files, as a workbook's sheet could.
  return formats::read_decoded(std::move(input), {}, /*is_member=*/true);
}

std::vector<std::string> format_names() {
  std::vector<std::string> names;
  for (const formats::Format& format : formats::kFormats) names.emplace_back(format.name);
  names.emplace_back(formats::kFolder);
  return names;
}

}  // namespace telltale
