#include "formats/counts/run_store.h"

#include <fmt/format.h>

#include <algorithm>

namespace telltale::formats {
namespace {

/// Equal for runs that can share their columns.
std::string layout_of(const Columns& run) {
  std::string layout = run.end_s.empty() ? "" : "timed";
  for (const Channel& channel : run.channels) {
    fmt::format_to(std::back_inserter(layout), "\n{}\n{}\n{}", channel.name, channel.unit,
                   channel.why_missing);
  }
  return layout;
}

bool has_details(const Channel& channel) {
  return !channel.parts.empty() || channel.running_percent.value_or(100) < 100 ||
         channel.spread_percent.has_value();
}

void append(std::vector<double>& to, const std::vector<double>& values) {
  to.insert(to.end(), values.begin(), values.end());
}

}  // namespace

std::string RunStore::next_name() const {
  return fmt::format("{}#{}", job_.input.name(), runs_.size() + 1);
}

void RunStore::add(Columns run) {
  if (run.channels.empty()) return;
  if (latest_ && runs_.size() < kMostDescribedRuns) {
    runs_.emplace_back(next_name(), std::move(*latest_));
  } else if (latest_) {
    add_shared(*latest_);
  }
  latest_ = std::move(run);
}

void RunStore::add_shared(const Columns& run) {
  if (std::ranges::any_of(run.channels, has_details)) {
    job_.notes.skipped.add(
        fmt::format("parts, running times and spreads after the first {} runs", kMostDescribedRuns),
        job_.input);
  }
  const auto [layout, is_new] = layouts_.intern(layout_of(run));
  if (is_new) {
    Columns& empty = *shared_.emplace_back(std::make_shared<Columns>());
    for (const Channel& channel : run.channels) {
      empty.channels.push_back(
          {.name = channel.name, .unit = channel.unit, .why_missing = channel.why_missing});
    }
  }
  Columns& columns = *shared_[layout];
  runs_.emplace_back(next_name(), shared_[layout], columns.channels[0].values.size(),
                     run.channels[0].values.size());
  append(columns.end_s, run.end_s);
  for (size_t i = 0; i < run.channels.size(); ++i) {
    append(columns.channels[i].values, run.channels[i].values);
  }
}

std::vector<Recording> RunStore::finish(std::string cut_short) {
  if (latest_) {
    latest_->cut_short = std::move(cut_short);
    runs_.emplace_back(runs_.empty() ? job_.input.name() : next_name(), std::move(*latest_));
  }
  return std::move(runs_);
}

}  // namespace telltale::formats
