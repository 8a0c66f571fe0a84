#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "watch/health.h"
#include "watch/leads.h"
#include "watch/stream.h"

namespace telltale {

struct WatchOptions {
  std::string run;
  size_t reasons = 5;
  int64_t start_ns = 0;  ///< Of the first interval, for a stream that is joined late.
  /// Told of each alarm, activity and trouble as it happens.
  std::function<void(const Finding&)> on_finding = [](const Finding&) {};
  std::function<void(const Place&, double log_odds)> on_window;  ///< If any.
  /// Told when a process comes under suspicion, and when that is confirmed or lifted.
  std::function<void(int32_t pid, bool suspicious)> on_suspicion = [](int32_t, bool) {};
};

/// Judges a stream of live events. It has no clock and asks the system nothing, so a recording
/// gives exactly the findings that its events gave live.
class Watcher {
 public:
  /// The model must judge by windows. It and the header must outlive the watcher.
  Watcher(const Model& model, const live::Header& header, WatchOptions options);

  void add(const live::Event& event);

  /// The verdict on everything seen, with the places of its strongest incidents. Call it once.
  Finding finish(const std::string& cut_short = "");

  /// Each process that has been sampled and still runs. If the model judges the whole target, that
  /// is one more, with the pid -1.
  std::vector<Standing> standings() const;
  /// Whether an incident of that process, or of the whole target, is going on.
  bool is_confirmed(int32_t pid) const;
  /// Whether the stream offers what the model needs at all.
  bool can_see() const { return !lack_; }
  /// Why a quiet stream could not be called benign, so far.
  std::optional<Blindness> blindness() const { return lack_ ? lack_ : health_.blindness(); }

 private:
  struct Subject {
    live::Grouper grouper;
    std::shared_ptr<const Thread> process;
    std::vector<OwnedTick> ticks;  ///< Of the row that is being filled.
    std::optional<OwnedTick> last_request;
    Stream stream;
    Leads leads;
    int64_t busy_ns = 0;
    bool wants_look = false;
    bool has_run = false;  ///< Since the last counts of the whole target.
  };

  void take(const live::Process& process);
  void take(const live::Tick& tick);
  void take(const live::Exit& exit);
  void take(const live::Counts& counts);
  void take(const live::Trouble& trouble);
  void take(const live::Clock& /*clock*/) {}
  void take(const live::End& /*end*/) {}
  void add_row(Subject& subject, live::Row row, int64_t time_ns);
  void steer(Subject& subject);
  void apply(Stream::Update update);
  void close(Subject& subject);
  void keep(Finding incident);
  void tell(std::optional<Finding> finding);

  const live::Header& header_;
  WatchOptions options_;
  RowJudge judge_;
  bool by_process_;
  std::optional<Blindness> lack_;
  Health health_;
  std::unordered_map<int32_t, Subject> processes_;
  Subject target_;  ///< Used if the model judges the whole target by intervals.
  double interval_start_s_;
  double peak_ = -HUGE_VAL;
  std::vector<Finding> incidents_;  ///< The strongest few, strongest first.
  std::optional<Finding> activity_;
  std::optional<Finding> denial_;  ///< The closest call.
};

/// Throws if the model judges only whole runs.
void require_windows(const Model& model);

/// Watches a stored recording from start to end.
Finding watch_log(const Model& model, const live::Log& log, WatchOptions options);

}  // namespace telltale
