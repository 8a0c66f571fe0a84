#include "formats/counts/count_rows.h"

#include <fmt/format.h>

#include <algorithm>

#include "formats/counts/hybrid.h"
#include "formats/input/limits.h"

namespace telltale::formats {
namespace {

/// Clocks came in milliseconds, at first with no unit; since perf 6.17 they may be nanoseconds.
double clock_ms(const Count& count) {
  const double value = count.figures.value;
  const bool is_ns = count.unit == "ns" || (count.unit.empty() && value == std::floor(value));
  return is_ns ? value / 1e6 : value;
}

/// Without the noise of averaging figures that had two decimals.
double mean_percent(double sum, size_t count) { return std::round(sum / count * 1e4) / 1e4; }

}  // namespace

void CountRows::add(const Count& count) {
  if (count.time_s != row_time_s_ && !is_missing(count.time_s)) {
    if (!is_missing(row_time_s_)) close_row();
    row_time_s_ = count.time_s;
  }
  const uint32_t index = sources_.find_or_add(count);
  if (index == tallies_.size()) tallies_.emplace_back();
  const CountSource& source = sources_.all()[index];
  latest_ = kNoIndex;
  if (source.channel == kNoIndex) {
    return job_.notes.skipped.add("counts of probes, which are no evidence", job_.input);
  }

  uint32_t& cell = tallies_[index].cell;
  if (cell == kNoIndex) {
    cell = row_.size();
    row_.push_back({index, count.figures});
  } else {
    // An event may be in several groups. Its counts estimate one thing, so they do not add up.
    job_.notes.skipped.add("repeated counts of an event", job_.input);
    if (!is_missing(row_[cell].figures.value)) return;
    row_[cell].figures = count.figures;
  }
  if (source.is_clock) row_[cell].figures.value = clock_ms(count);
  latest_ = cell;
}

void CountRows::close_row() {
  std::vector<Channel>& channels = sources_.channels();
  cell_count_ += row_.size();
  if ((row_count_ + 1) * channels.size() > cell_count_ + kMaxImpliedCells) {
    throw job_.input.error("most events are absent from most intervals",
                           "keep recordings of different events in different files");
  }

  sums_.resize(channels.size());
  for (const Cell& cell : row_) {
    const CountSource& source = sources_.all()[cell.source];
    const Figures& figures = cell.figures;
    Tally& tally = tallies_[cell.source];
    Sum& sum = sums_[source.channel];
    tally.cell = kNoIndex;
    if (is_missing(figures.value)) {
      tally.is_supported = figures.is_supported;
      tally.idle_rows += figures.is_idle() ? 1 : 0;
      sum.idle += figures.is_idle() ? 1 : 0;
      // A task need not visit every kind of core.
      const bool was_due = figures.is_supported && source.hybrid_group == kNoIndex;
      sum.starved += was_due && !figures.is_idle() ? 1 : 0;
      continue;
    }
    tally.total += figures.value;
    tally.running_percent_sum += figures.running_percent;
    tally.spread_percent = figures.spread_percent;
    ++tally.counted_rows;
    ++sum.counted;
    if (source.hybrid_group == kNoIndex) {
      sum.value += figures.value;
    } else {
      hybrid_cells_.push_back(cell);
    }
  }
  if (!hybrid_cells_.empty()) add_hybrid_cells();

  for (size_t i = 0; i < channels.size(); ++i) {
    const Sum sum = std::exchange(sums_[i], {});
    if (sum.counted > 0 && sum.starved > 0) {
      job_.notes.warnings.add("sums that lack a CPU or thread that was not counted", job_.input);
    }
    std::vector<double>& values = channels[i].values;
    if (values.size() < row_count_) values.resize(row_count_, kMissing);
    values.push_back(sum.counted > 0 || (sum.idle > 0 && sum.starved == 0) ? sum.value : kMissing);
  }
  if (!is_missing(row_time_s_)) end_s_.push_back(row_time_s_);
  ++row_count_;
  row_.clear();
}

void CountRows::add_hybrid_cells() {
  const std::vector<CountSource>& sources = sources_.all();
  const auto clock = std::ranges::find_if(row_, [&](const Cell& cell) {
    return sources[cell.source].is_clock && sources[cell.source].part.empty();
  });
  const double clock_ns = clock == row_.end() ? kMissing : clock->figures.running_ns;
  const auto group_of = [&](const Cell& cell) { return sources[cell.source].hybrid_group; };
  std::ranges::sort(hybrid_cells_, {}, group_of);

  std::vector<Figures> kinds;
  for (auto cell = hybrid_cells_.begin(); cell != hybrid_cells_.end(); kinds.clear()) {
    const CountSource& source = sources[cell->source];
    for (; cell != hybrid_cells_.end() && group_of(*cell) == source.hybrid_group; ++cell) {
      kinds.push_back(cell->figures);
    }
    Scope scope = source.scope != Scope::kUnknown ? source.scope : scope_;
    if (scope == Scope::kUnknown) scope = guess_scope(kinds, clock_ns);
    sums_[source.channel].value +=
        kinds.size() == 1 ? kinds[0].value : combine_kinds_of_core(kinds, scope);
  }
  hybrid_cells_.clear();
}

void CountRows::drop_partial_channels() {
  const std::vector<CountSource>& sources = sources_.all();
  std::vector<size_t> known(sources_.channels().size());
  std::vector<size_t> present(known.size());
  size_t most_known = 0;
  for (size_t i = 0; i < sources.size(); ++i) {
    if (sources[i].channel == kNoIndex) continue;
    most_known = std::max(most_known, ++known[sources[i].channel]);
    present[sources[i].channel] += tallies_[i].cell != kNoIndex ? 1 : 0;
  }
  std::erase_if(row_, [&](const Cell& cell) {
    const CountSource& source = sources[cell.source];
    // In a first row, only the other channels show how many parts there should be.
    const size_t expected = row_count_ > 0 ? known[source.channel] : most_known;
    return !source.part.empty() && present[source.channel] < expected;
  });
}

void CountRows::describe_channels() {
  std::vector<Channel>& channels = sources_.channels();
  std::vector<Tally> wholes(channels.size(), {.is_supported = false});
  for (size_t i = 0; i < tallies_.size(); ++i) {
    const CountSource& source = sources_.all()[i];
    if (source.channel == kNoIndex) continue;
    const Tally& tally = tallies_[i];
    Tally& whole = wholes[source.channel];
    whole.counted_rows += tally.counted_rows;
    whole.running_percent_sum += tally.running_percent_sum;
    whole.is_supported |= tally.is_supported;
    whole.spread_percent = std::fmax(whole.spread_percent, tally.spread_percent);
    if (source.part.empty()) continue;
    ChannelPart& part = channels[source.channel].parts.emplace_back(ChannelPart{source.part});
    if (tally.counted_rows + tally.idle_rows > 0) part.total = tally.total;
    if (tally.counted_rows > 0) {
      part.running_percent = mean_percent(tally.running_percent_sum, tally.counted_rows);
    }
  }

  for (size_t i = 0; i < channels.size(); ++i) {
    Channel& channel = channels[i];
    const Tally& whole = wholes[i];
    if (whole.counted_rows > 0) {
      channel.running_percent = mean_percent(whole.running_percent_sum, whole.counted_rows);
      if (!is_missing(whole.spread_percent)) channel.spread_percent = whole.spread_percent;
      continue;
    }
    // A group that never ran looks idle throughout. Only a count somewhere proves that it works.
    std::ranges::fill(channel.values, kMissing);
    for (ChannelPart& part : channel.parts) part.total = kMissing;
    channel.why_missing = whole.is_supported ? "not counted" : "not supported";
  }
}

Columns CountRows::finish(bool last_row_is_cut) {
  if (last_row_is_cut) drop_partial_channels();
  close_row();
  describe_channels();
  return {std::move(sources_.channels()), std::move(end_s_)};
}

}  // namespace telltale::formats
