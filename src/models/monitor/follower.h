#pragma once

#include <functional>
#include <vector>

#include "models/judge.h"
#include "models/monitor/state_scorer.h"
#include "models/monitor/tracker.h"

namespace telltale {

/// What a monitor made of a run.
struct Followed {
  Verdict verdict = Verdict::kUnknown;
  double score = kMissing;
  Blindness blindness;
  std::vector<Alert> alerts;  ///< Strongest first.
  /// Foreign loops that came and went apart from any known program.
  std::vector<Alert> bystanders;
  std::vector<std::vector<Visit>> visits;  ///< For each program; the first `kMostVisits`.

  size_t frames = 0;
  size_t lapsed_frames = 0;
  double begin_s = 0;
  double end_s = 0;
  bool simulated = false;
};

inline constexpr size_t kMostVisits = 100'000;

struct FollowHooks {
  std::function<void(const SignalFrame&, const StateScores&)> on_frame;
  /// Told once of each alert, as it is raised.
  std::function<void(const Alert&)> on_alert;
  std::function<void(double since_s)> on_blind;
};

/// Runs a tracker for each program, and ties foreign loops to the program that they interrupt.
class Follower {
 public:
  explicit Follower(const Monitor& monitor, FollowHooks hooks = {});

  void add(double begin_s, double end_s, const StateScores& scores);
  Followed finish();

 private:
  struct ForeignLoop {
    size_t band = 0;
    double begin_s = 0;
    double end_s = 0;
    double seen_s = 0;
    bool opens_view = false;
    bool has_neighbour = false;  ///< Another came just before or after.
    bool is_blamed = false;
    bool is_over = false;
  };

  void go_blind(double begin_s, double end_s);
  void close_view();
  void note_foreign(double begin_s, double end_s, const std::vector<size_t>& bands);
  void judge_foreign(bool view_closes);
  void blame(ForeignLoop& loop, bool has_ended);
  void blame_strays(size_t program);
  Alert likeliest_host(const Alert& loop, bool has_ended, bool is_alone,
                       std::optional<size_t> not_program) const;
  void attach(Alert alert);
  double edge_s() const;
  size_t most_tracked() const;
  bool counts(size_t program) const;
  void collect();
  void decide();

  const Monitor& monitor_;
  FollowHooks hooks_;
  std::vector<Tracker> trackers_;
  std::vector<size_t> alerts_told_;
  std::vector<ForeignLoop> foreign_;
  double patience_s_ = 0;  ///< The greatest of the programs'.
  double view_begin_s_ = kMissing;
  double blind_since_s_ = kMissing;
  double first_blind_s_ = kMissing;
  double blind_s_ = 0;
  Followed result_;
};

/// Opens the run and follows it to its end, in constant memory.
Followed follow(const Monitor& monitor, const MonitoredRun& run, const FollowHooks& hooks = {});

}  // namespace telltale
