#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "api/bridge.h"
#include "api/rolling_judge.h"
#include "base/statistics.h"
#include "base/text.h"
#include "explain/places.h"
#include "recording/event_names.h"

namespace telltale {
namespace {

std::vector<Channel> channels_named(const std::vector<std::string>& names) {
  std::vector<Channel> channels;
  std::set<std::string> known;
  for (const std::string& name : names) {
    channels.push_back({canonical_event(name)});
    if (!known.insert(lower_case(channels.back().name)).second)
      throw Error(fmt::format("the stream has '{}' twice", channels.back().name), "leave one out");
  }
  return channels;
}

/// For a model that must see all rows at once.
Finding judge_whole(const Model& model, Columns columns, size_t reasons,
                    const RollingJudge::OnWindow& tell) {
  for (Channel& channel : columns.channels) {
    if (std::ranges::all_of(channel.values, is_missing)) channel.why_missing = "no values";
  }
  const Recording run("", std::move(columns));
  const Judgement judgement = Judge(model)(run);
  for (size_t i = 0; tell && i < judgement.windows.size(); ++i)
    tell(place_of(judgement.frame, judgement.windows[i]), judgement.log_odds[i]);
  return explain(model, run, judgement, reasons);
}

}  // namespace

struct [[gnu::visibility("hidden")]] api::Stream::Impl {
  Model owner;
  StreamOptions options;
  Columns columns;  ///< With the rows, unless they go to `rolling`.
  std::optional<RollingJudge> rolling;
  RollingJudge::OnWindow tell;
  size_t rows = 0;
  double latest_s = 0;   ///< From the start of the run; missing if its rows have no times.
  bool is_busy = false;  ///< Stays set if `on_window` throws, which leaves a row half added.
  std::optional<Finding> last_word;

  const telltale::Model& model() const { return owner.impl().model; }
  Error row_error(const std::string& what, std::string hint) const {
    return Error(fmt::format("row {} of the stream {}", rows + 1, what), std::move(hint));
  }

  void require_channels(bool has_times) const;
  void require_idle() const;
  void check_row(double end_s, std::span<const double> values) const;
  Finding judge(const RollingJudge::OnWindow& on_window) const;
};

void api::Stream::Impl::require_channels(bool has_times) const {
  if (model().plan.grid.kind == Grid::Kind::kSampleGroups || model().reads_signals()) {
    throw Error(fmt::format("the model judges {}, which a stream cannot give",
                            model().reads_signals() ? "traces" : "the timer samples of processes"),
                "use it with scan_file, or train one on counters with: telltale train --for live");
  }
  if (const auto lack = Census::always_lacks(model(), columns.channels, has_times))
    throw Error(lack->reason,
                has_times ? lack->hint : "give add() the time at which each row ended");
}

void api::Stream::Impl::require_idle() const {
  if (is_busy) {
    throw Error("the stream is in the middle of a row",
                "on_window must neither throw nor use its own stream");
  }
}

void api::Stream::Impl::check_row(double end_s, std::span<const double> values) const {
  require_idle();
  if (last_word) throw row_error("comes after finish()", "make a new stream for a new run");
  if (values.size() != columns.channels.size()) {
    throw row_error(
        fmt::format("has {} values for {} channels", values.size(), columns.channels.size()),
        "give kMissing for what was not measured");
  }
  for (size_t i = 0; i < values.size(); ++i) {
    if (!std::isinf(values[i])) continue;
    throw row_error(fmt::format("has an infinite value of {}", columns.channels[i].name),
                    "give kMissing for what was not measured");
  }
  if (rows > 0 && is_missing(end_s) != is_missing(latest_s)) {
    throw row_error(is_missing(end_s) ? "has no time" : "is the first with a time",
                    "give a time with every row, or with none");
  }
  if (is_missing(end_s)) return rows == 0 ? require_channels(false) : void();
  const double time_s = end_s - options.start_s;
  const double earliest_s = latest_s + RollingJudge::kShortestRow * model().plan.grid.step_s;
  if (std::isinf(time_s) || time_s <= latest_s || time_s < earliest_s) {
    throw row_error(
        fmt::format("begins at {} s and ends at {} s", options.start_s + latest_s, end_s),
        "give the time at which each row ended, on a clock that only rises");
  }
}

api::Finding api::Stream::Impl::judge(const RollingJudge::OnWindow& on_window) const {
  require_idle();
  if (rows == 0) return {.why_unknown = "the stream has no rows", .hint = "add some"};
  return to_public(rolling ? RollingJudge(*rolling).finish(on_window)
                           : judge_whole(model(), columns, options.reasons, on_window),
                   options.start_s);
}

api::Stream::Stream(Model model, const std::vector<std::string>& channels, StreamOptions options)
    : impl_(new Impl{std::move(model), std::move(options), {channels_named(channels)}}) {
  Impl& self = *impl_;
  if (!std::isfinite(self.options.start_s)) throw Error("the stream's start_s is not a time");
  self.require_channels(true);
  if (self.owner.judges_windows())
    self.rolling.emplace(self.model(), self.columns.channels, self.options.reasons);
  if (!self.options.on_window) return;
  self.tell = [&self](const telltale::Place& place, double log_odds) {
    self.is_busy = true;
    self.options.on_window({to_public(place, self.options.start_s), to_public(verdict_of(log_odds)),
                            sigmoid(log_odds)});
    self.is_busy = false;
  };
}

api::Stream::Stream(Stream&&) noexcept = default;
api::Stream& api::Stream::operator=(Stream&&) noexcept = default;
api::Stream::~Stream() = default;

std::optional<api::Finding> api::Stream::add(double end_s, std::span<const double> values) {
  Impl& self = *impl_;
  self.check_row(end_s, values);
  ++self.rows;
  self.latest_s = end_s - self.options.start_s;
  if (self.rolling) {
    const auto alarm = self.rolling->add(self.latest_s, values, self.tell);
    return alarm ? std::optional(to_public(*alarm, self.options.start_s)) : std::nullopt;
  }
  for (size_t i = 0; i < values.size(); ++i) self.columns.channels[i].values.push_back(values[i]);
  if (!is_missing(end_s)) self.columns.end_s.push_back(self.latest_s);
  return std::nullopt;
}

api::Finding api::Stream::finding() const {
  return impl_->last_word ? *impl_->last_word : impl_->judge(nullptr);
}

api::Finding api::Stream::finish() {
  if (!impl_->last_word) impl_->last_word = impl_->judge(impl_->tell);
  return *impl_->last_word;
}

}  // namespace telltale
