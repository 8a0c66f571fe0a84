#include "cli/inputs.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "cli/console.h"
#include "cli/idle_flags.h"
#include "formats/capture/listing.h"
#include "integer/samples.h"
#include "learn/cascade.h"
#include "models/model_file.h"
#include "watch/builtin_model.h"

namespace telltale {
namespace {

std::string source_of(const Arguments& arguments) {
  return fmt::format("{}", fmt::join(arguments.files, ", "));
}

Reading read_unless_captures(const std::string& path, const ReadOptions& options,
                             const Arguments& arguments) {
  try {
    return read_recordings(path, options);
  } catch (const Error&) {
    if (!names_captures(path, arguments)) throw;
    throw Error(path + ": this command takes counts and traces, and not signal captures",
                "captures serve train, eval, scan, explain, watch and inspect, apart from other "
                "recordings");
  }
}

}  // namespace

CaptureOptions capture_options(const Arguments& arguments) {
  return {arguments.reading.format, arguments.signal.sample_rate_hz, arguments.signal.channel - 1};
}

bool names_captures(const std::string& path, const Arguments& arguments) {
  try {
    return holds_captures(path, arguments.reading, capture_options(arguments));
  } catch (const Error&) {
    return false;  // The usual reader will say what is wrong with the file.
  }
}

Reading read_input(const std::string& path, const Arguments& arguments) {
  ReadOptions options = arguments.reading;
  // What the folds are split by is a group even if it holds numbers, and so never a feature.
  const std::string split = lower_case(arguments.split.by);
  if (!split.empty() && split != "run" && split != "program" && split != "sample") {
    options.text_columns.push_back(arguments.split.by);
  }
  Reading reading = read_unless_captures(path, options, arguments);
  const std::vector<std::string> known = reading.runs[0].tag_names();
  for (const std::string& name : arguments.reading.text_columns) {
    if (std::ranges::any_of(known, [&](const auto& tag) { return equal_ignoring_case(tag, name); }))
      continue;
    throw Error(fmt::format("{}: no column '{}' to ignore", path, name),
                "for an event of a recording, use --not-evidence");
  }
  for (const ReadNote& note : reading.warnings) {
    const std::string times = note.count > 1 ? fmt::format(" ({} times)", note.count) : "";
    print_warning(fmt::format("{}: {}{}", note.first_place.empty() ? path : note.first_place,
                              note.what, times));
  }
  return reading;
}

Model chosen_model(const Arguments& arguments) {
  Model model = arguments.model.empty() ? builtin_model() : load_model(arguments.model);
  if (arguments.in_integers) model = integer::in_integers(std::move(model));
  return model;
}

std::vector<Recording> read_runs(const Arguments& arguments) {
  std::vector<Recording> runs;
  for (const std::string& path : arguments.files)
    std::ranges::move(read_input(path, arguments).runs, std::back_inserter(runs));
  return runs;
}

Dataset label_runs(const std::vector<Recording>& runs, const Arguments& arguments,
                   Unlabelled unlabelled) {
  warn_of_unmatched_labels(arguments, runs);
  return make_dataset(runs, source_of(arguments), arguments.benign_labels, unlabelled);
}

Dataset read_dataset(const Arguments& arguments, Classes needed) {
  Dataset dataset =
      label_runs(read_runs(arguments), arguments,
                 needed == Classes::kAny ? Unlabelled::kAreBenign : Unlabelled::kAreRefused);
  const std::string source = source_of(arguments);
  if (needed == Classes::kBoth || (needed == Classes::kBenignOrBoth && !dataset.behaviours.empty()))
    require_both_classes(dataset, source);
  if (arguments.mode == "both" && !has_pairs(dataset)) {
    throw Error(source + ": --mode both needs runs that pair counters with a trace",
                "give a manifest with a 'trace' column beside 'path'");
  }
  if (arguments.mode == "trace") return traces_of(dataset);
  return dataset;
}

}  // namespace telltale
