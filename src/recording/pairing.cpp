#include "recording/pairing.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/error.h"
#include "recording/trace.h"

namespace telltale {
namespace {

using NameSet = std::set<std::string_view>;

/// A probe is named after its function, perhaps with an ending: perf adds "__return", "_1" and
/// "_L12", and people add "_start" and "_end".
void add_probe(std::string_view probe, NameSet& names) {
  probe.remove_prefix(probe.find(':') + 1);
  probe = probe.substr(0, probe.find("__return"));
  names.insert(probe);
  const size_t mark = probe.rfind('_');
  if (mark == std::string_view::npos) return;
  const std::string_view ending = probe.substr(mark + 1);
  if (ending == "start" || ending == "entry" || ending == "end" ||
      ending.find_first_not_of("L0123456789") == std::string_view::npos) {
    names.insert(probe.substr(0, mark));
  }
}

/// A probe marks the entry of a function, so the last one before the span counts too.
NameSet functions_within(const SampleLog& log, double start_s, double end_s) {
  NameSet names;
  auto marker = std::ranges::lower_bound(log.markers, start_s, {}, &Marker::time_s);
  if (marker != log.markers.begin() && !std::prev(marker)->name.ends_with("__return")) --marker;
  for (; marker != log.markers.end() && marker->time_s <= end_s; ++marker) {
    add_probe(marker->name, names);
  }
  auto sample = std::ranges::lower_bound(log.samples, start_s, {}, &Sample::time_s);
  for (; sample != log.samples.end() && sample->time_s <= end_s; ++sample) {
    if (const Site* site = log.site_of(*sample)) names.insert(site->symbol);
  }
  names.erase("");
  return names;
}

std::vector<RowSpan> rows_in_functions(const Recording& trace, const NameSet& names) {
  std::vector<RowSpan> spans;
  const size_t first = trace.first_row();
  trace.trace()->sites.each_stretch(
      first, first + trace.row_count(), [&](size_t begin, size_t end, Words site) {
        if (site.empty() || !names.contains(trace.log().sites[site[0]].symbol)) return true;
        if (spans.empty() || spans.back().end != begin - first) spans.push_back({begin - first});
        spans.back().end = end - first;
        return true;
      });
  return spans;
}

/// The first row for whose time `is_before` fails.
template <typename Predicate>
size_t first_row_after(const Recording& trace, const Predicate& is_before) {
  size_t low = 0;
  for (size_t high = trace.row_count(); low < high;) {
    const size_t middle = low + (high - low) / 2;
    if (is_before(trace.time_at_s(middle))) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

/// Clocks of different boots or machines give runs that do not overlap.
double offset_on_shared_clock_s(const Recording& counters, const Recording& trace) {
  const double offset_s = trace.columns().origin_s - counters.columns().origin_s;
  const bool overlap =
      offset_s <= counters.duration_s() && offset_s + trace.time_at_s(trace.row_count()) >= 0;
  return overlap ? offset_s : kMissing;
}

bool has_symbols(const SampleLog& log) {
  return std::ranges::any_of(log.sites, [](const Site& site) { return !site.symbol.empty(); });
}

}  // namespace

void pair_with_trace(Recording& counters, const Recording& trace, std::optional<Join> join,
                     std::optional<double> offset_s) {
  if (trace.trace() == nullptr) {
    throw Error(fmt::format("{} is not a trace", trace.run()),
                "see what was read with: telltale inspect FILE");
  }
  const bool have_times = trace.trace()->has_times() && !is_missing(counters.duration_s());
  const bool have_functions =
      has_symbols(trace.log()) && (has_symbols(counters.log()) || !counters.log().markers.empty());
  const double shared_s = offset_on_shared_clock_s(counters, trace);
  // Both on perf's clock but at different times: the same program was run twice.
  const bool are_apart =
      is_missing(shared_s) && !is_missing(trace.columns().origin_s - counters.columns().origin_s);
  const bool by_time =
      join ? join == Join::kTime : offset_s || (have_times && !(are_apart && have_functions));
  if (by_time ? !have_times : !have_functions) {
    throw Error(fmt::format("{} and {} cannot be joined: {}", counters.run(), trace.run(),
                            by_time ? "one of them has no times"
                            : join  ? "one of them names no functions"
                                    : "they share neither times nor names of functions"),
                "both need times, or the counters need probes or symbols and the trace locations");
  }
  counters.set_pairing(std::make_shared<const Pairing>(
      Pairing{trace, by_time ? Join::kTime : Join::kFunctions,
              offset_s.value_or(is_missing(shared_s) ? 0 : shared_s)}));
}

std::vector<RowSpan> paired_rows(const Recording& counters, double start_s, double end_s) {
  const Pairing* pairing = counters.pairing();
  if (pairing == nullptr) return {};
  if (is_missing(start_s)) start_s = -HUGE_VAL;
  if (is_missing(end_s)) end_s = HUGE_VAL;
  const Recording& trace = pairing->trace;
  if (pairing->join == Join::kFunctions) {
    return rows_in_functions(trace, functions_within(counters.log(), start_s, end_s));
  }
  const double offset_s = pairing->offset_s;
  const RowSpan span{first_row_after(trace, [&](double at_s) { return at_s + offset_s < start_s; }),
                     first_row_after(trace, [&](double at_s) { return at_s + offset_s <= end_s; })};
  if (span.begin >= span.end) return {};
  return {span};
}

}  // namespace telltale
