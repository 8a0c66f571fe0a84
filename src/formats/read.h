#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include <map>
#include "base/progress.h"
#include "recording/recording.h"

namespace telltale {

struct ReadOptions {
  std::string format;  ///< Empty: chosen by content.

  // For tables whose reserved columns are called otherwise.
  std::string label_column;
  std::string run_column;
  std::string program_column;
  std::string time_column;
  /// Columns to keep as text even if they hold numbers: groups for a split, and what to ignore.
  std::vector<std::string> text_columns;

  // For traces and workbooks.
  /// Patterns with * and ?, for a whole name or its last parts. Empty: all, up to a limit.
  std::vector<std::string> signals;
  /// The signal of a VCD whose rising edges are the cycles, or "none". Empty: chosen by name.
  std::string clock;
  std::string sheet;  ///< Empty: the largest table, and those like it.

  Progress progress = ignore_progress;
};

/// Something that was passed over, or that the reader wants a person to know.
struct ReadNote {
  std::string what;  ///< "lines that are not counts"
  size_t count = 1;
  std::string first_place;  ///< "a.txt:3"
};

struct Reading {
  std::string format;           ///< "perf-stat", "perf-script", "table", "manifest", ...
  std::vector<Recording> runs;  ///< Never empty.
  std::vector<ReadNote> skipped;
  std::vector<ReadNote> warnings;
  /// One of Telltale's own recordings may give several runs, NAME#1 and so on. These are the NAMEs.
  std::map<const live::Log*, std::string> log_names;

  /// Of the whole recording that a run is part of, else of the run.
  const std::string& name_of(const Recording& run) const {
    const auto whole = log_names.find(run.columns().live_log.get());
    return whole != log_names.end() ? whole->second : run.run();
  }
};

/// Reads a file of any known format, a manifest, a folder of LABEL/PROGRAM/FILE, or "-" for
/// standard input. Throws an `Error` that names the file, the line and the cause.
Reading read_recordings(const std::string& path, const ReadOptions& options = {});

/// Reads the bytes of a file that came from elsewhere. It opens no file and runs no program, and so
/// refuses manifests and perf.data.
Reading read_received(std::string_view bytes, const std::string& name);

/// The values that `ReadOptions::format` takes.
std::vector<std::string> format_names();

}  // namespace telltale
