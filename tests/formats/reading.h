#pragma once

#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "base/error.h"
#include "formats/read.h"
#include "recording/trace.h"
#include "support/files.h"

namespace telltale::testing {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::IsNan;

/// Reads `content` from a file named "f".
inline Reading read_text(std::string_view content, const ReadOptions& options = {}) {
  return read_recordings(Scratch().write("f", content), options);
}

inline Recording only_run(const Reading& reading) {
  EXPECT_EQ(reading.runs.size(), 1);
  return reading.runs.at(0);
}

inline Recording run_of(std::string_view content) { return only_run(read_text(content)); }

/// The message for a path that cannot be read.
inline std::string refusal_of_path(const std::string& path, const ReadOptions& options = {}) {
  try {
    return "accepted as " + read_recordings(path, options).format;
  } catch (const Error& error) {
    return error.what();
  }
}

inline std::string refusal_of(std::string_view content, const ReadOptions& options = {}) {
  return refusal_of_path(Scratch().write("f", content), options);
}

inline size_t index_of(const Recording& run, std::string_view name) {
  if (const std::optional<size_t> index = run.find_channel(name)) return *index;
  throw Error("no channel " + std::string(name));
}

inline const Channel& channel(const Recording& run, std::string_view name) {
  return run.channels()[index_of(run, name)];
}

inline double total(const Recording& run, std::string_view name) {
  return run.total(index_of(run, name));
}

inline std::vector<double> copy_of(std::span<const double> numbers) {
  return {numbers.begin(), numbers.end()};
}

inline std::vector<double> values(const Recording& run, std::string_view name) {
  return copy_of(run.values(index_of(run, name)));
}

/// A signal's values in hexadecimal, between blanks; "x" where it is missing.
inline std::string cycles_of(const Recording& run, std::string_view name) {
  std::string text;
  for (size_t row = 0; row < run.row_count(); ++row) {
    const std::string value = hexadecimal(run.signal(index_of(run, name))->values.at(row));
    text += (row > 0 ? " " : "") + (value.empty() ? "x" : value.substr(2));
  }
  return text;
}

inline std::vector<std::string> channel_names(const Recording& run) {
  std::vector<std::string> names;
  for (const Channel& each : run.channels()) names.push_back(each.name);
  return names;
}

inline std::vector<std::string> run_names(const Reading& reading) {
  std::vector<std::string> names;
  names.reserve(reading.runs.size());
  for (const Recording& run : reading.runs) names.push_back(run.run());
  return names;
}

inline std::string text_of(const std::vector<ReadNote>& notes) {
  std::string text;
  for (const ReadNote& note : notes) text += note.what + '\n';
  return text;
}

/// Innermost first.
inline std::vector<Site> chain_of(const Recording& run, size_t sample) {
  const SampleLog& log = run.log();
  std::vector<Site> chain;
  for (uint32_t at = log.samples.at(sample).frame; at != kNoIndex; at = log.frames[at].caller) {
    chain.push_back(log.sites[log.frames[at].site]);
  }
  return chain;
}

}  // namespace telltale::testing
