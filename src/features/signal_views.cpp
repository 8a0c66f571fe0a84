#include "features/signal_views.h"

#include <algorithm>
#include <bit>
#include <numeric>

#include "recording/signal_names.h"
#include "recording/trace.h"

namespace telltale {
namespace {

constexpr int64_t kPage = 4096;
constexpr size_t kContextCycles = 1024;
/// After this many steps upwards in a row, a value says how long the count has run.
constexpr size_t kStepsOfACount = 8;
constexpr size_t kLongestLoop = kRecurrenceSpan / 2;

/// The width at which `fold` leaves a signal's values.
uint32_t folded_width(const TraceSignal& signal) { return std::min(signal.values.width(), 64U); }

/// One word that differs from another as the whole values do: by the same small amount, or by far.
uint64_t fold(const TraceSignal& signal, Words value) {
  if (signal.is_real) {
    const auto real = std::bit_cast<double>(value[0]);
    return std::abs(real) < 0x1p62 ? std::llround(real) : value[0];
  }
  uint64_t upper = 0;
  for (const uint64_t word : value.subspan(1)) {
    upper = (upper ^ word) * 0x9e3779b97f4a7c15;
    upper ^= upper >> 29;
  }
  return value[0] + upper;
}

int64_t as_signed(uint64_t value, uint32_t width) {
  return static_cast<int64_t>(value << (64 - width)) >> (64 - width);
}

/// The short way round, so that a counter that wraps takes its usual step. Flags do not wrap.
int64_t step_between(uint64_t from, uint64_t to, uint32_t width) {
  return as_signed(to - from, width <= 2 ? 64 : width);
}

/// Regions of memory are taken to be at least this far from each other, and from zero.
int64_t reach(uint32_t width) { return kPage << (std::clamp(width, 16U, 20U) - 16); }

bool counts_up(int64_t step, uint32_t width) {
  return width > 2 && step > 0 && step <= int64_t{1} << (width - 2);
}

double small_value(uint64_t bits, uint32_t width) {
  // The top page of a narrower bus may well be in use.
  const int64_t value = as_signed(bits, width < 32 ? 64 : width);
  return value > -kPage && value < kPage ? static_cast<double>(value) : kNotSmall;
}

}  // namespace

SignalViewer::SignalViewer(const Recording& recording)
    : begin_(recording.first_row() - std::min(recording.first_row(), kContextCycles)),
      end_(std::min(recording.first_row() + recording.row_count() + kContextCycles,
                    recording.trace()->cycles())),
      lead_(recording.first_row() - begin_),
      own_(recording.row_count()),
      lane_rows_(end_ - begin_) {
  const Trace& trace = *recording.trace();
  std::vector<uint64_t> lanes;
  lanes.reserve(lane_rows_.size());
  auto next_break = std::ranges::upper_bound(trace.breaks, begin_);
  trace.threads.each_stretch(begin_, end_, [&](size_t row, size_t end, Words thread) {
    for (; row < end; ++row) {
      if (next_break != trace.breaks.end() && *next_break == row) ++next_break;
      const uint64_t breaks = next_break - trace.breaks.begin();
      lanes.push_back(breaks << 32 | (thread.empty() ? kNoIndex : thread[0]));
    }
    return true;
  });
  std::iota(lane_rows_.begin(), lane_rows_.end(), 0);
  if (!std::ranges::is_sorted(lanes)) {
    std::ranges::stable_sort(lane_rows_, {}, [&](uint32_t row) { return lanes[row]; });
  }
  for (size_t i = 1; i <= lanes.size(); ++i) {
    if (i == lanes.size() || lanes[lane_rows_[i]] != lanes[lane_rows_[i - 1]]) {
      lane_ends_.push_back(i);
    }
  }
}

const SignalViews& SignalViewer::view(const TraceSignal& signal) {
  values_.resize(end_ - begin_);
  known_.resize(end_ - begin_);
  signal.values.each_stretch(begin_, end_, [&](size_t row, size_t end, Words value) {
    const uint64_t folded = value.empty() ? 0 : fold(signal, value);
    for (; row < end; ++row) {
      values_[row - begin_] = folded;
      known_[row - begin_] = !value.empty();
    }
    return true;
  });
  for (auto* view : {&views_.small_value, &views_.step, &views_.recurrence}) {
    view->assign(own_, kMissing);
  }
  views_.changes.clear();
  size_t start = 0;
  for (const size_t end : lane_ends_) {
    view_lane(std::span(lane_rows_).subspan(start, end - start), folded_width(signal));
    start = end;
  }
  return views_;
}

void SignalViewer::view_lane(std::span<const uint32_t> rows, uint32_t width) {
  changes_.clear();
  for (uint32_t place = 0; place < rows.size(); ++place) {
    if (known_[rows[place]] == 0) continue;
    const uint64_t value = values_[rows[place]];
    if (changes_.empty()) {
      changes_.push_back({value, 0, place});
    } else if (value != changes_.back().value) {
      changes_.push_back({value, step_between(changes_.back().value, value, width), place});
    }
  }
  mark_counting(width);

  const int64_t near = reach(width);
  for (size_t i = 0; i < changes_.size(); ++i) {
    const auto [bits, step, first, is_counting] = changes_[i];
    const double value = is_counting ? kNotSmall : small_value(bits, width);
    const double shown_step = step > -near && step < near ? static_cast<double>(step) : kFarStep;
    const size_t end = i + 1 < changes_.size() ? changes_[i + 1].place : rows.size();
    const uint8_t loop = loop_closed_by(i);
    const size_t whole_rounds = loop == 0 ? 0 : kRecurrenceSpan / loop;
    const bool strides_far = shown_step == kFarStep && step == changes_[i - 1].step;
    const double name = value == kNotSmall ? static_cast<double>(kPage + bits % kPage) : value;
    views_.changes.push_back(
        {static_cast<int32_t>(rows[first] - lead_),
         strides_far ? SignalChange::kFarStride : static_cast<int32_t>(shown_step),
         is_counting ? SignalChange::kCounting : static_cast<int16_t>(name), loop,
         static_cast<uint8_t>(std::min<size_t>(end - first, UINT8_MAX))});
    for (size_t place = first; place < end; ++place) {
      const size_t row = rows[place] - lead_;  // Those before the first wrap round, past the last.
      if (row >= own_ || known_[rows[place]] == 0) continue;
      views_.small_value[row] = value;
      views_.step[row] = place == first ? shown_step : 0;
      views_.recurrence[row] = place == first ? static_cast<double>(whole_rounds) : 0;
    }
  }
}

void SignalViewer::mark_counting(uint32_t width) {
  const int64_t near = reach(width);
  for (size_t first = 0, end = 1; first < changes_.size(); first = end++) {
    while (end < changes_.size() && changes_[end].step < near &&
           counts_up(changes_[end].step, width)) {
      ++end;
    }
    // A slow timer may tick only a few times in the whole trace.
    const size_t steps = end - first - 1;
    if (steps < kStepsOfACount && (steps < 2 || steps + 1 < changes_.size())) continue;
    for (size_t i = first; i < end; ++i) changes_[i].is_counting = true;
  }
}

uint8_t SignalViewer::loop_closed_by(size_t change) const {
  const size_t longest = std::min(change, kLongestLoop);
  for (size_t length = 2; length <= longest; ++length) {
    if (changes_[change - length].value == changes_[change].value) return length;
  }
  return 0;
}

bool is_free_running(const Trace& trace, const TraceSignal& signal) {
  const uint32_t width = folded_width(signal);
  if (signal.name == trace.clock ||
      (width == 1 ? clock_rank(signal.name) > 0 : names_elapsed_time(signal.name))) {
    return true;
  }
  // The first change may be a reset, so the pace is measured from it.
  size_t values = 0;
  size_t first_row = 0;
  size_t last_row = 0;
  size_t shortest = SIZE_MAX;
  size_t longest = 0;
  uint64_t last = 0;
  bool holds = true;
  signal.values.each_stretch(0, trace.cycles(), [&](size_t row, size_t, Words words) {
    if (words.empty()) return true;
    const uint64_t value = signal.is_real ? words[0] : fold(signal, words);
    if (++values <= 2) {
      first_row = row;
    } else {
      shortest = std::min(shortest, row - last_row);
      longest = std::max(longest, row - last_row);
      holds = longest - shortest <= 1 &&
              (width <= 2 ? ((value - last) & low_bits(width)) == 1
                          : counts_up(as_signed(value - last, width), width));
    }
    last_row = row;
    last = value;
    return holds;
  });
  return holds && values > 2 && 2 * (last_row - first_row + longest) >= trace.cycles();
}

}  // namespace telltale
