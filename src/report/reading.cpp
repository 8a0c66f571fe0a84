#include "report/reading.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <unordered_map>

#include "recording/labels.h"
#include "recording/trace.h"
#include "report/text_table.h"
#include "report/trace_reading.h"

namespace telltale {
namespace {

/// What one run, or several, hold of a channel.
struct ChannelSum {
  const Channel* channel = nullptr;
  double total = kMissing;
  size_t samples = 0;
  size_t missing_rows = 0;

  void add(double value) {
    if (!is_missing(value)) total = is_missing(total) ? value : total + value;
  }
};

/// In one pass over the samples, however many channels there are.
std::vector<ChannelSum> sum_channels(const Recording& run) {
  std::vector<ChannelSum> sums;
  for (const Channel& channel : run.channels()) {
    if (channel.kind == ChannelKind::kSignal) break;
    const std::span<const double> values = run.values(sums.size());
    ChannelSum& sum = sums.emplace_back(ChannelSum{&channel});
    for (const double value : values) sum.add(value);
    sum.missing_rows = std::ranges::count_if(values, is_missing);
    sum.samples = values.size() - sum.missing_rows;
  }
  for (const Sample& sample : run.log().samples) {
    if (sample.channel == kNoIndex) continue;
    sums[sample.channel].add(sample.weight);
    ++sums[sample.channel].samples;
  }
  return sums;
}

size_t sample_count(const Recording& run) {
  return run.row_count() > 0 ? run.row_count() : run.log().samples.size();
}

double shown_duration_s(const Recording& run) {
  return is_missing(run.duration_s()) ? run.time_at_s(run.row_count()) : run.duration_s();
}

Json number_json(double value) {
  if (is_missing(value)) return nullptr;
  if (value == std::floor(value) && std::abs(value) < 0x1p63) return static_cast<int64_t>(value);
  return std::stod(fmt::format("{:.15g}", value));  // Without the noise of a long sum.
}

/// For keys known to be distinct. The usual insertion first compares with every earlier key.
void append(Json& object, const std::string& key, Json value) {
  object.get_ref<Json::object_t&>().emplace_back(key, std::move(value));
}

Json channel_json(const ChannelSum& sum) {
  const Channel& channel = *sum.channel;
  Json json = {{"total", number_json(sum.total)}};
  if (!channel.unit.empty()) json["unit"] = channel.unit;
  if (channel.kind == ChannelKind::kLevel) json["mean"] = number_json(sum.total / sum.samples);
  if (channel.kind == ChannelKind::kSampled) json["samples"] = sum.samples;
  if (sum.missing_rows > 0) json["missing"] = sum.missing_rows;
  if (!channel.why_missing.empty()) json["why_missing"] = channel.why_missing;
  if (channel.running_percent) json["running_percent"] = number_json(*channel.running_percent);
  if (channel.spread_percent) json["spread_percent"] = number_json(*channel.spread_percent);
  if (!channel.parts.empty()) json["parts"] = Json::object();
  for (const ChannelPart& part : channel.parts) {
    Json figures = {{"total", number_json(part.total)}};
    if (part.running_percent) figures["running_percent"] = number_json(*part.running_percent);
    append(json["parts"], part.name, std::move(figures));
  }
  return json;
}

Json signal_json(const SignalSummary& summary) {
  Json json = {{"total", number_json(summary.total)}};
  if (summary.missing_cycles > 0) json["missing"] = summary.missing_cycles;
  add_signal_json(summary, json);
  return json;
}

Json run_json(const Recording& run) {
  Json json = {{"run", run.run()}, {"samples", sample_count(run)}};
  if (!is_missing(shown_duration_s(run))) json["duration_s"] = shown_duration_s(run);
  for (const std::string& name : run.tag_names()) {
    if (!run.tag(name).empty()) json["tags"][name] = run.tag(name);
  }
  if (!run.log().markers.empty()) json["markers"] = run.log().markers.size();
  if (!run.columns().cut_short.empty()) json["cut_short"] = run.columns().cut_short;
  if (run.trace() != nullptr) json["trace"] = trace_json(run);
  if (run.pairing() != nullptr) json["paired_trace"] = pairing_json(*run.pairing());
  Json& channels = json["channels"] = Json::object();
  channels.get_ref<Json::object_t&>().reserve(run.channels().size());
  for (const ChannelSum& sum : sum_channels(run)) {
    append(channels, sum.channel->name, channel_json(sum));
  }
  if (run.trace() == nullptr) return json;
  for (const TraceSignal& signal : run.trace()->signals) {
    append(channels, signal.name, signal_json(summarise_signal(run, signal)));
  }
  return json;
}

void add_notes(Json& json, const char* key, const std::vector<ReadNote>& notes) {
  for (const ReadNote& note : notes) {
    json[key].push_back({{"what", note.what}, {"count", note.count}, {"first", note.first_place}});
  }
}

constexpr size_t kMostRows = 40;

/// A table of the first `most` items, and a line for the rest.
template <typename Items, typename Cells>
std::string section(const std::vector<std::string>& headings, const Items& items, size_t most,
                    const Cells& cells_of) {
  if (items.empty()) return "";
  TextTable table(headings);
  size_t shown = 0;
  for (const auto& item : items) {
    if (shown++ == most) break;
    table.add(cells_of(item));
  }
  std::string text = '\n' + table.str();
  if (items.size() > most) text += fmt::format("... and {} more\n", items.size() - most);
  return text;
}

std::vector<ChannelSum> sum_channels(const std::vector<Recording>& runs) {
  std::vector<ChannelSum> sums;
  std::unordered_map<std::string_view, size_t> indexes;
  for (const Recording& run : runs) {
    for (const ChannelSum& own : sum_channels(run)) {
      const auto [entry, is_new] = indexes.try_emplace(own.channel->name, sums.size());
      if (is_new) sums.push_back({own.channel});
      ChannelSum& sum = sums[entry->second];
      sum.add(own.total);
      sum.samples += own.samples;
      sum.missing_rows += own.missing_rows;
    }
  }
  return sums;
}

/// What a source says of a measurement holds for one run only.
std::string remarks(const ChannelSum& sum, bool is_one_run) {
  const Channel& channel = *sum.channel;
  if (is_missing(sum.total)) return channel.why_missing;
  std::vector<std::string> said;
  if (channel.kind == ChannelKind::kLevel) {
    said.push_back("mean " + short_number(sum.total / sum.samples));
  }
  if (sum.missing_rows > 0) said.push_back("missing in " + counted(sum.missing_rows, "row"));
  if (is_one_run) {
    const double running = channel.running_percent.value_or(100);
    if (running < 100) said.push_back(fmt::format("counted {:.4g}% of the time", running));
    if (channel.spread_percent) said.push_back(fmt::format("+-{}%", *channel.spread_percent));
    if (channel.parts.size() > 1) said.push_back("from " + counted(channel.parts.size(), "part"));
  }
  return fmt::format("{}", fmt::join(said, ", "));
}

std::string labels_text(const std::vector<Recording>& runs) {
  std::map<std::string_view, size_t> counts;
  for (const Recording& run : runs) {
    for (const std::string_view label : labels_in(run)) ++counts[label];
  }
  return section({"label", ">runs"}, counts, kMostRows, [](const auto& entry) {
    return std::vector{std::string(entry.first), std::to_string(entry.second)};
  });
}

std::string notes_text(const char* heading, const std::vector<ReadNote>& notes) {
  return section({heading, ">count", "first at"}, notes, kMostRows, [](const ReadNote& note) {
    return std::vector{note.what, std::to_string(note.count), note.first_place};
  });
}

}  // namespace

Json reading_json(const Reading& reading) {
  Json json = {{"format", reading.format}};
  add_notes(json, "skipped", reading.skipped);
  add_notes(json, "warnings", reading.warnings);
  Json& runs = json["runs"] = Json::array();
  for (const Recording& run : reading.runs) runs.push_back(run_json(run));
  return json;
}

std::string reading_text(const Reading& reading) {
  constexpr size_t kMostRuns = 10;
  const std::vector<Recording>& runs = reading.runs;
  std::vector<ChannelSum> sums = sum_channels(runs);
  // The instruction mix alone would fill the table, and hide the events that were asked for.
  std::ranges::stable_partition(
      sums, [](const ChannelSum& sum) { return !sum.channel->name.starts_with("code."); });
  size_t samples = 0;
  size_t markers = 0;
  std::set<std::string> cuts;
  for (const Recording& run : runs) {
    samples += sample_count(run);
    markers += run.log().markers.size();
    cuts.insert(run.columns().cut_short);
  }
  cuts.erase("");

  const std::vector<SignalSummary> signals = summarise_signals(runs);
  const std::string row = std::ranges::all_of(runs, &Recording::trace) ? "cycle" : "sample";
  std::string text =
      fmt::format("{}: {}, {}", reading.format, counted(runs.size(), "run"), counted(samples, row));
  if (!signals.empty()) text += ", " + counted(signals.size(), "signal");
  if (signals.empty() || !sums.empty()) text += ", " + counted(sums.size(), "channel");
  if (markers > 0) text += ", " + counted(markers, "probe hit") + " (never evidence)";
  text += '\n' + traces_text(runs);
  text += section({"run", '>' + row + 's', ">seconds"}, runs, kMostRuns, [](const Recording& run) {
    return std::vector{run.run(), std::to_string(sample_count(run)),
                       short_number(shown_duration_s(run))};
  });
  text += labels_text(runs);
  text += section({"channel", ">total", "unit", ""}, sums, kMostRows, [&](const ChannelSum& sum) {
    const std::string total = is_missing(sum.total) ? "missing" : number_json(sum.total).dump();
    return std::vector{sum.channel->name, total, sum.channel->unit, remarks(sum, runs.size() == 1)};
  });
  text += section({"signal", ">bits", ">changes", ">missing", ">first", ">last", ""}, signals,
                  kMostRows, signal_cells);
  text += section({"cut short"}, cuts, kMostRuns, [](const auto& cut) { return std::vector{cut}; });
  return text + notes_text("skipped", reading.skipped) + notes_text("warning", reading.warnings);
}

}  // namespace telltale
