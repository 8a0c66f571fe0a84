#include <memory>
#include <optional>

#include "service/agent/agent.h"
#include "service/agent/lookout.h"
#include "watch/sensing.h"

namespace telltale {
namespace {

SensorOptions sensor_options_in(const Setup& setup) {
  SensorOptions options = sensor_options_for(setup.model->model);
  options.sample_hz = setup.settings.sample_hz.value_or(options.sample_hz);
  options.user_only = setup.settings.user_only;
  return options;
}

class LiveAgent {
 public:
  LiveAgent(Service& service, WatchJob job) : service_(service), job_(std::move(job)) {
    if (job_.has_view) view_.emplace();
    session_ = open(service.setup());
    begin();
    service.ready("watching " + session_->run());
  }

  Finding run() {
    const auto consume = [this](const live::Event& event) { lookout_->add(event); };
    while (session_->poll(consume)) {
      lookout_->tend(session_->now_ns());
      if (!service_.tend([this](const Setup& next) { vet(next); })) continue;
      if (!successor_) {
        lookout_->follow_setup();
        continue;
      }
      session_->poll(consume);
      end();
      session_ = std::move(successor_);
      begin();
      std::ranges::for_each(std::exchange(first_events_, {}), consume);
    }
    end();
    return verdict_;
  }

 private:
  std::unique_ptr<Session> open(const Setup& setup) const {
    SessionOptions options = session_options(service_, job_);
    if (session_) options.duration_s = session_->time_left_s();
    return std::make_unique<Session>(target_in(setup.settings), sensor_options_in(setup), options);
  }

  void begin() {
    target_ = target_in(service_.settings());
    sensing_ = sensor_options_in(service_.setup());
    lookout_.emplace(service_, session_->header(),
                     Lookout::Options{session_->run(), service_.setup().model,
                                      view_ ? &*view_ : nullptr, session_->steering()});
  }

  void end() {
    session_->end([this](const live::Event& event) { lookout_->add(event); });
    Finding verdict = lookout_->finish();
    if (verdict_.verdict != Verdict::kMalicious && verdict.verdict != Verdict::kBenign)
      verdict_ = std::move(verdict);
  }

  /// If other things must be measured, a second session starts before the first one ends.
  void vet(const Setup& next) {
    const Target& target = target_in(next.settings);
    if (target == target_ && sensor_options_in(next) == sensing_)
      return require_sight(next.model->model, session_->header());
    if (!job_.record.empty() || (target == target_ && target.follows_tasks())) {
      throw Error(fmt::format("it measures other things, which cannot change {}",
                              job_.record.empty() ? "for running processes" : "within a recording"),
                  next.model->is_from_fleet ? "restart with a copy of the model, and -m"
                                            : "restart instead");
    }
    std::unique_ptr<Session> session = open(next);
    require_sight(next.model->model, session->header());
    std::vector<live::Event> events;
    session->poll([&](const live::Event& event) {
      const auto* trouble = std::get_if<live::Trouble>(&event);
      if (trouble != nullptr && !trouble->event.empty())
        throw Error(trouble->message, trouble->hint);
      events.push_back(event);
    });
    successor_ = std::move(session);
    first_events_ = std::move(events);
  }

  Service& service_;
  WatchJob job_;
  std::optional<LiveView> view_;
  Target target_;
  SensorOptions sensing_;
  std::unique_ptr<Session> session_;
  std::unique_ptr<Session> successor_;
  std::vector<live::Event> first_events_;  ///< The successor's.
  std::optional<Lookout> lookout_;
  Finding verdict_{.verdict = Verdict::kBenign};
};

}  // namespace

const Target& target_in(const Settings& settings) {
  if (settings.target) return *settings.target;
  throw Error("nothing to measure", settings.file.empty()
                                        ? "give one of: -- COMMAND, -p PID, --cgroup PATH, -a"
                                        : "under [watch], give one of: all = true, cgroup, pid");
}

SessionOptions session_options(Service& service, const WatchJob& job) {
  return {.record = job.record,
          .duration_s = job.duration_s,
          .warn = [&service](const std::string& text) { service.teller().note(text, "warning"); },
          .on_record_failure =
              [&service](const Error& error) {
                service.teller().complain(
                    "recording",
                    Error(fmt::format("{}; watching goes on unrecorded", error.what())));
                service.meters().set(Meter::kHealthy, "recordings", 0);
                service.teller().note_loss();
              }};
}

Finding watch_live(Service& service, const WatchJob& job) { return LiveAgent(service, job).run(); }

}  // namespace telltale
