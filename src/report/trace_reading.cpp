#include "report/trace_reading.h"

#include <fmt/format.h>

#include <bit>
#include <set>
#include <unordered_map>

#include "features/signal_views.h"
#include "recording/pairing.h"
#include "recording/trace.h"

namespace telltale {
namespace {

double as_double(const TraceSignal& signal, Words value) {
  if (signal.is_real) return std::bit_cast<double>(value[0]);
  double sum = 0;
  for (size_t i = value.size(); i-- > 0;) sum = sum * 0x1p64 + static_cast<double>(value[i]);
  return sum;
}

std::string exact_text(const TraceSignal& signal, size_t row) {
  const std::vector<uint64_t> value = signal.values.at(row);
  return signal.is_real ? fmt::to_string(as_double(signal, value)) : hexadecimal(value);
}

Json stamp_json(double stamp) {
  const bool is_whole = stamp == std::floor(stamp) && std::abs(stamp) < 0x1p63;
  return is_whole ? Json(static_cast<int64_t>(stamp)) : Json(stamp);
}

double missing_share(const SignalSummary& summary) {
  return static_cast<double>(summary.missing_cycles) / static_cast<double>(summary.cycles);
}

}  // namespace

void SignalSummary::add(const SignalSummary& later) {
  cycles += later.cycles;
  missing_cycles += later.missing_cycles;
  changes += later.changes;
  if (first.empty()) first = later.first;
  if (!later.last.empty()) last = later.last;
  is_free_running &= later.is_free_running;
}

SignalSummary summarise_signal(const Recording& run, const TraceSignal& signal) {
  SignalSummary summary{&signal, run.row_count()};
  summary.is_free_running = is_free_running(*run.trace(), signal);
  const size_t start = run.first_row();
  size_t first_row = SIZE_MAX;
  size_t last_row = 0;
  double total = 0;
  signal.values.each_stretch(start, start + run.row_count(),
                             [&](size_t row, size_t end, Words value) {
                               summary.changes += row > start ? 1 : 0;
                               if (value.empty()) {
                                 summary.missing_cycles += end - row;
                               } else {
                                 first_row = std::min(first_row, row);
                                 last_row = row;
                                 total += as_double(signal, value) * static_cast<double>(end - row);
                               }
                               return true;
                             });
  if (first_row == SIZE_MAX) return summary;
  summary.total = total;
  summary.first = exact_text(signal, first_row);
  summary.last = exact_text(signal, last_row);
  return summary;
}

void add_signal_json(const SignalSummary& summary, Json& json) {
  json["width"] = summary.signal->values.width();
  json["missing_share"] = missing_share(summary);
  json["changes"] = summary.changes;
  if (!summary.first.empty()) {
    json["first"] = summary.first;
    json["last"] = summary.last;
  }
  if (summary.is_free_running) json["free_running"] = true;
  if (!summary.signal->aliases.empty()) json["aliases"] = summary.signal->aliases;
}

Json trace_json(const Recording& run) {
  const Trace& trace = *run.trace();
  Json json = {{"cycles", run.row_count()},
               {"signals", trace.signals.size()},
               {"declared_signals", trace.declared_signals},
               {"first_stamp", stamp_json(trace.start_stamp)},
               {"last_stamp", stamp_json(trace.end_stamp)}};
  if (trace.has_times()) json["timescale_s"] = trace.tick_s;
  if (!trace.clock.empty()) json["clock"] = trace.clock;
  if (trace.program_counter) json["program_counter"] = trace.signals[*trace.program_counter].name;
  if (!run.log().sites.empty()) json["places"] = run.log().sites.size();
  json["gaps"] = Json::array();
  for (const TraceGap& gap : trace.gaps)
    json["gaps"].push_back({{"cycle", gap.row}, {"why", gap.why}});
  return json;
}

Json pairing_json(const Pairing& pairing) {
  Json json = {{"run", pairing.trace.run()},
               {"cycles", pairing.trace.row_count()},
               {"join", pairing.join == Join::kTime ? "time" : "functions"}};
  if (pairing.join == Join::kTime) json["offset_s"] = pairing.offset_s;
  return json;
}

std::string traces_text(const std::vector<Recording>& runs) {
  std::set<std::string_view> clocks;
  size_t by_time = 0;
  size_t by_functions = 0;
  for (const Recording& run : runs) {
    if (run.trace() != nullptr && !run.trace()->clock.empty()) clocks.insert(run.trace()->clock);
    if (run.pairing() != nullptr) ++(run.pairing()->join == Join::kTime ? by_time : by_functions);
  }
  std::string text;
  if (!clocks.empty()) {
    text += fmt::format("a cycle is a rising edge of {}\n", fmt::join(clocks, " or "));
  }
  if (by_time + by_functions > 0) {
    text += fmt::format("runs paired with a trace: {} by time, {} by functions\n", by_time,
                        by_functions);
  }
  return text;
}

std::vector<SignalSummary> summarise_signals(const std::vector<Recording>& runs) {
  std::vector<SignalSummary> summaries;
  std::unordered_map<std::string_view, size_t> indexes;
  for (const Recording& run : runs) {
    if (run.trace() == nullptr) continue;
    for (const TraceSignal& signal : run.trace()->signals) {
      const auto [entry, is_new] = indexes.try_emplace(signal.name, summaries.size());
      if (is_new) summaries.push_back({.signal = &signal, .is_free_running = true});
      summaries[entry->second].add(summarise_signal(run, signal));
    }
  }
  return summaries;
}

std::vector<std::string> signal_cells(const SignalSummary& summary) {
  return {summary.signal->name,
          std::to_string(summary.signal->values.width()),
          std::to_string(summary.changes),
          fmt::format("{:.3g}%", 100 * missing_share(summary)),
          summary.first,
          summary.last,
          summary.is_free_running ? "only tells the time: never evidence" : ""};
}

}  // namespace telltale
