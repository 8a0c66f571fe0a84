#include "sensors/sensor.h"

#include <fmt/core.h>

#include "base/error.h"
#include "sensors/ring/registers.h"
#include "sensors/session.h"

namespace telltale {
namespace {

constexpr double kSlowestHz = 0.001;
constexpr double kShortestIntervalS = 0.001;
constexpr double kLongestIntervalS = 86'400;

const SensorOptions& checked(const SensorOptions& options) {
  if (options.sample_hz != 0 && !(options.sample_hz >= kSlowestHz)) {
    throw Error(fmt::format("cannot sample at {} Hz", options.sample_hz),
                "give a positive rate, or 0 for no timer");
  }
  if (!(options.interval_s >= kShortestIntervalS && options.interval_s <= kLongestIntervalS)) {
    throw Error(fmt::format("cannot count in intervals of {} s", options.interval_s),
                fmt::format("give one from {} to {} s", kShortestIntervalS, kLongestIntervalS));
  }
  if (options.sample_events.size() > kMaxSampleEvents) {
    throw Error(fmt::format("cannot read {} events with each sample", options.sample_events.size()),
                fmt::format("name at most {}", kMaxSampleEvents));
  }
  if (options.sample_hz == 0 && !options.sample_events.empty()) {
    throw Error("cannot read events with each sample without a timer", "give a sample rate");
  }
  return options;
}

}  // namespace

Sensor::Sensor(const Target& target, const SensorOptions& options, sensors::Kernel& kernel)
    : session_(std::make_unique<sensors::Session>(target, checked(options), kernel)) {}

Sensor::~Sensor() = default;

bool Sensor::poll(std::chrono::milliseconds wait, std::vector<Observation>& out) {
  return session_->poll(std::chrono::nanoseconds(wait).count(), out);
}

bool Sensor::look_closely(pid_t pid, double hz) { return session_->look_closely(pid, hz); }
void Sensor::look_away(pid_t pid) { session_->sampler_.looks().end(pid); }

int64_t Sensor::start_ns() const { return session_->start_ns_; }
bool Sensor::sees_kernel() const { return session_->sees_kernel_; }
double Sensor::sample_hz() const { return session_->sample_hz_; }
const std::vector<CountedEvent>& Sensor::events() const { return session_->event_names_; }
const std::vector<CountedEvent>& Sensor::sample_events() const {
  return session_->sample_event_names_;
}

pid_t Sensor::command_pid() const {
  const sensors::Command* command = session_->subject_.command();
  return command ? command->pid() : 0;
}

std::optional<int> Sensor::exit_status() const {
  sensors::Command* command = session_->subject_.command();
  return command ? command->exit_status() : std::nullopt;
}

void Sensor::signal_command(int signal) {
  if (sensors::Command* command = session_->subject_.command()) command->signal(signal);
}

std::span<const std::string_view> register_names() { return sensors::kRegisterNames; }

}  // namespace telltale
