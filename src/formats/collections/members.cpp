#include "formats/collections/members.h"

#include <atomic>

#include "base/parallel.h"
#include "formats/input/scan.h"

namespace telltale::formats {
namespace {

void pair(const Member& member, ReadOptions options, Reading& counters) {
  options.format.clear();
  Reading traces = read_member(member.trace_path, options);
  if (traces.runs.size() != 1) {
    throw Error(member.trace_path + " holds several runs", "pair a file that holds one trace");
  }
  for (const auto& [name, value] : member.tags) traces.runs[0].set_tag(name, value);
  for (Recording& run : counters.runs) {
    pair_with_trace(run, traces.runs[0], member.join, member.trace_offset_s);
  }
  std::ranges::move(traces.skipped, std::back_inserter(counters.skipped));
  std::ranges::move(traces.warnings, std::back_inserter(counters.warnings));
}

Reading read_tagged(const Member& member, const ReadOptions& options) {
  Reading reading;
  try {
    reading = read_member(member.path, options);
    if (!member.trace_path.empty()) pair(member, options, reading);
  } catch (const Error& error) {
    if (member.listed_at.empty()) throw;
    throw Error(member.listed_at + ": " + error.what(), error.hint());
  }
  for (auto& [log, name] : reading.log_names) name = member.run;
  for (Recording& run : reading.runs) {
    // Several runs in a file keep what tells them apart: "#2", ":17" or a name of their own.
    std::string_view own = run.run();
    const std::string suffix = take(own, member.path) ? std::string(own) : '#' + run.run();
    run.rename(reading.runs.size() == 1 ? member.run : member.run + suffix);
    for (const auto& [name, value] : member.tags) run.set_tag(name, value);
  }
  return reading;
}

}  // namespace

std::vector<Recording> read_members(const std::vector<Member>& members, ReadOptions options,
                                    Notes& notes) {
  if (is_one_of(options.format, {"manifest", "folder", "xlsx"})) options.format.clear();
  std::vector<Reading> readings(members.size());
  std::atomic<size_t> done = 0;
  parallel_for(members.size(), [&](size_t i) {
    readings[i] = read_tagged(members[i], options);
    options.progress("reading", ++done, members.size());
  });

  std::vector<Recording> runs;
  for (Reading& reading : readings) {
    std::ranges::move(reading.runs, std::back_inserter(runs));
    for (const ReadNote& note : reading.skipped) notes.skipped.add(note);
    for (const ReadNote& note : reading.warnings) notes.warnings.add(note);
    notes.log_names.merge(reading.log_names);
  }
  return runs;
}

}  // namespace telltale::formats
