#include "formats/counts/count_runs.h"

#include <algorithm>
#include <bit>

namespace telltale::formats {

void CountRuns::add_out_of_sequence(const Count& count) {
  if (!is_missing(count.time_s)) {
    end_run();
    return rows_.emplace(job_, Scope::kUnknown, events_).add(count);
  }

  if (untimed_.empty()) first_untimed_line_ = job_.input.line_number();
  untimed_.push_back({std::string(count.place), std::string(count.event), std::string(count.unit),
                      std::string(count.cgroup), count.figures});
  release_repeats();
}

/// A long list that keeps repeating is plainly many runs, and need not wait for its end.
void CountRuns::release_repeats() {
  constexpr size_t kLongList = 16'384;
  // Looking only when the list has doubled keeps the work linear if it never repeats.
  if (untimed_.size() < kLongList || !std::has_single_bit(untimed_.size())) return;
  if (in_block_ || rows_ || !is_missing(intervals_end_s_)) return;
  const size_t length = counts_per_run();
  size_t released = 0;
  // Two runs stay, to show the length of those that follow.
  for (; released + 3 * length <= untimed_.size(); released += length) {
    add_run(std::span(untimed_).subspan(released, length), kMissing, false);
  }
  untimed_.erase(untimed_.begin(), untimed_.begin() + released);
}

Figures* CountRuns::latest_figures() {
  if (!untimed_.empty()) return &untimed_.back().figures;
  return rows_ ? rows_->latest_figures() : nullptr;
}

void CountRuns::skip_untimed(std::string what) {
  job_.notes.skipped.add({std::move(what), untimed_.size(), job_.input.place(first_untimed_line_)});
  untimed_.clear();
}

void CountRuns::start_over() {
  end_run();
  intervals_end_s_ = kMissing;
}

void CountRuns::open_block(Scope scope) {
  end_run();
  scope_ = scope;
  in_block_ = true;
}

void CountRuns::close_block(double elapsed_s) { end_run(elapsed_s); }

bool CountRuns::sums_up_intervals(double elapsed_s) const {
  return !is_missing(intervals_end_s_) &&
         !(std::abs(elapsed_s - intervals_end_s_) > 0.01 + 0.1 * intervals_end_s_);
}

/// The length of the list that the untimed counts repeat, as when runs were appended to one file.
size_t CountRuns::counts_per_run() const {
  const auto same = [this](size_t a, size_t b) {
    return untimed_[a].event == untimed_[b].event && untimed_[a].place == untimed_[b].place &&
           untimed_[a].cgroup == untimed_[b].cgroup;
  };
  // The failure function of Knuth, Morris and Pratt gives the shortest period.
  const size_t size = untimed_.size();
  std::vector<size_t> border(size);
  for (size_t i = 1; i < size; ++i) {
    size_t length = border[i - 1];
    while (length > 0 && !same(i, length)) length = border[length - 1];
    border[i] = same(i, length) ? length + 1 : 0;
  }
  const size_t period = size - border.back();
  if (2 * period > size) return size;
  // An event that one run lists twice ran for the same time in both.
  const double first_ns = untimed_[0].figures.running_ns;
  return period == 1 && first_ns > 0 && first_ns == untimed_[1].figures.running_ns ? size : period;
}

void CountRuns::add_run(std::span<const KeptCount> counts, double elapsed_s, bool is_cut) {
  CountRows rows(job_, scope_, events_);
  for (const KeptCount& count : counts) {
    rows.add({kMissing, count.place, count.event, count.unit, count.cgroup, count.figures});
    if (is_missing(elapsed_s) && count.event.starts_with("duration_time")) {
      elapsed_s = count.figures.value / 1e9;
    }
  }
  Columns run = rows.finish(is_cut);
  if (!is_missing(elapsed_s)) run.end_s = {elapsed_s};
  runs_.add(std::move(run));
}

void CountRuns::end_run(double elapsed_s, bool is_cut) {
  if (rows_) {
    intervals_end_s_ = rows_->latest_time_s();
    runs_.add(rows_->finish(is_cut));
    rows_.reset();
  }
  if (!untimed_.empty()) {
    if (sums_up_intervals(elapsed_s)) {
      skip_untimed("summaries of intervals");
    } else {
      const size_t length = in_block_ ? untimed_.size() : counts_per_run();
      for (std::span<const KeptCount> rest = untimed_; !rest.empty();) {
        const auto counts = rest.first(std::min(length, rest.size()));
        rest = rest.subspan(counts.size());
        add_run(counts, rest.empty() ? elapsed_s : kMissing, is_cut && rest.empty());
      }
    }
    untimed_.clear();
    intervals_end_s_ = kMissing;
  }
  scope_ = Scope::kUnknown;
  in_block_ = false;
}

std::vector<Recording> CountRuns::finish(std::string cut_short) {
  const Input& input = job_.input;
  if (cut_short.empty()) cut_short = input.cut_short();
  if (cut_short.empty() && in_block_) {
    cut_short = input.place() + ": the counts stop before the elapsed time";
  }
  end_run(kMissing, !cut_short.empty());
  return runs_.finish(std::move(cut_short));
}

}  // namespace telltale::formats
