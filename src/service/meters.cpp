#include "service/meters.h"

#include <fmt/core.h>
#include <prometheus/counter.h>
#include <prometheus/exposer.h>
#include <prometheus/gauge.h>
#include <prometheus/registry.h>

#include <map>
#include <thread>

#include "base/error.h"
#include "report/text_table.h"

namespace telltale {
namespace {

struct MeterName {
  const char* name;
  const char* label;
  const char* help;
};

/// In the order of `Meter`.
constexpr MeterName kMeterNames[] = {
    {"findings_total", "severity", "Findings that were told"},
    {"malicious_findings_total", "behaviour", "Malicious findings that were told"},
    {"activity_findings_total", "activity", "Findings of honest work that malware does too"},
    {"trouble_findings_total", "trouble", "Findings of what could not be seen or delivered"},
    {"excepted_findings_total", "", "Findings that an exception held back"},
    {"samples_total", "", "Timer samples received"},
    {"lost_records_total", "", "Records that the kernel lost"},
    {"windows_total", "result", "Windows that were judged, or blind"},
    {"output_written_total", "output", "Findings written"},
    {"output_dropped_total", "output", "Findings lost to an output that failed or stalled"},
    {"reloads_total", "result", "New settings or models that were taken, or refused"},
    {"fleet_messages_total", "result", "Messages that were sent, lost, received, or repeats"},
    {"recordings_scored_total", "verdict", "Recordings that a worker scored"},
    {"healthy", "part", "1 while this part works"},
    {"heartbeat_timestamp_seconds", "", "When the main loop last ran"},
    {"model_info", "model", "The checksum of the model in use"},
    {"processes", "state", "Processes that have been sampled and still run"},
    {"output_queued", "", "Findings that wait in memory for an output"},
    {"spool_bytes", "", "What waits on disk for the fleet's server"},
};
static_assert(std::size(kMeterNames) == static_cast<size_t>(Meter::kSpoolBytes) + 1);

/// A collector sees labels that other hosts chose. One of the values is "other".
constexpr size_t kMostLabelValues = 32;
constexpr size_t kLongestLabelValue = 200;

}  // namespace

/// The series of one type, made as they are first used.
template <typename Type>
class MeterSeries {
 public:
  template <typename Build>
  Type& at(Meter metric, const std::string& value, Build build, prometheus::Registry& registry) {
    const MeterName& about = kMeterNames[static_cast<size_t>(metric)];
    Family& family = families_[metric];
    if (family.family == nullptr) {
      family.family =
          &build().Name(fmt::format("telltale_{}", about.name)).Help(about.help).Register(registry);
    }
    const bool is_kept =
        value.size() <= kLongestLabelValue &&
        (family.members.contains(value) || family.members.size() + 1 < kMostLabelValues);
    const std::string label = is_kept ? value : "other";
    Type*& member = family.members[label];
    if (member == nullptr) {
      member = *about.label == '\0' ? &family.family->Add({})
                                    : &family.family->Add({{about.label, printable(label)}});
    }
    return *member;
  }

  void clear(Meter metric) {
    Family& family = families_[metric];
    for (const auto& [label, member] : std::exchange(family.members, {}))
      family.family->Remove(member);
  }

 private:
  struct Family {
    prometheus::Family<Type>* family = nullptr;
    std::map<std::string, Type*> members;
  };

  std::map<Meter, Family> families_;
};

struct Meters::Families {
  std::shared_ptr<prometheus::Registry> registry = std::make_shared<prometheus::Registry>();
  MeterSeries<prometheus::Counter> counters;
  MeterSeries<prometheus::Gauge> gauges;
};

Meters::Meters() : families_(std::make_unique<Families>()) {}
Meters::~Meters() = default;

void Meters::add(Meter counter, const std::string& label, double amount) {
  families_->counters.at(counter, label, prometheus::BuildCounter, *families_->registry)
      .Increment(amount);
}

void Meters::set(Meter gauge, const std::string& label, double value) {
  families_->gauges.at(gauge, label, prometheus::BuildGauge, *families_->registry).Set(value);
}

void Meters::choose(Meter gauge, const std::string& label) {
  families_->gauges.clear(gauge);
  set(gauge, label, 1);
}

Meters::Server Meters::serve(const std::string& address) const {
  std::unique_ptr<prometheus::Exposer> exposer;
  try {
    exposer = std::make_unique<prometheus::Exposer>(std::vector<std::string>{
        "listening_ports", address, "num_threads", "2", "request_timeout_ms", "5000"});
  } catch (const std::exception&) {
    throw Error(fmt::format("{}: cannot listen for requests for metrics", address),
                "the port may be in use, perhaps by this service, or the address not this host's");
  }
  exposer->RegisterCollectable(families_->registry);
  // Stopping takes up to two seconds, which the watcher cannot spare.
  return {exposer.release(),
          [](prometheus::Exposer* old) { std::thread([old] { delete old; }).detach(); }};
}

}  // namespace telltale
