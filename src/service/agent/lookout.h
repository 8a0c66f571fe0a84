#pragma once

#include <chrono>
#include <map>
#include <memory>
#include <set>
#include <string>

#include "service/agent/history.h"
#include "service/agent/keeper.h"
#include "service/agent/live_view.h"
#include "watch/watcher.h"

namespace telltale {

/// A watcher within a service. It stamps, excepts, keeps and tells the findings of one stream of
/// events, and changes its model between two events.
class Lookout {
 public:
  struct Options {
    std::string run;
    std::shared_ptr<const NamedModel> model;
    LiveView* view = nullptr;
    std::function<void(int32_t pid, bool suspicious)> on_suspicion = [](int32_t, bool) {};
  };

  Lookout(Service& service, live::Header header, Options options);

  void add(const live::Event& event);
  /// Call it often, with the stream's present time.
  void tend(int64_t now_ns);

  /// The service has taken a new setup. A new model first judges the latest events of the processes
  /// that still run, so evidence is not lost, and what was told is not told again.
  void follow_setup();

  /// Malicious if such a finding was told; else unknown, with the reason, if it was ever blind.
  Finding finish(const std::string& cut_short = "");

 private:
  /// What has been said of a process that still runs.
  struct Said {
    std::optional<int64_t> alarm_ns;
    bool activity = false;
    std::optional<Notice> excepted;  ///< It is told after all if its exception ends first.
  };

  void begin_watching();
  void take(const Finding& finding);
  void tell(Notice notice, int32_t pid);
  void count(const live::Event& event);
  void release_the_excepted();
  int32_t subject_of(const Finding& finding) const;

  Service& service_;
  live::Header header_;
  Options options_;
  size_t reasons_;
  History history_;
  Keeper keeper_;
  std::unique_ptr<Watcher> watcher_;
  std::map<int32_t, Said> said_;                   ///< -1 is the whole target.
  std::optional<std::set<int32_t>> known_alarms_;  ///< While a new model catches up.
  Finding verdict_{.verdict = Verdict::kBenign};
  int64_t now_ns_ = 0;
  std::optional<int64_t> troubled_ns_;
  struct {
    double samples = 0, lost = 0, judged = 0, blind = 0;
  } uncounted_;
  std::chrono::steady_clock::time_point tended_;
};

/// Throws if the model could judge nothing of such a stream.
void require_sight(const Model& model, const live::Header& header);

}  // namespace telltale
