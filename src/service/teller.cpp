#include "service/teller.h"

#include <fmt/core.h>
#include <unistd.h>

#include <thread>

#include "base/clock.h"
#include "base/names.h"
#include "fleet/names.h"
#include "report/text_table.h"
#include "service/supervisor.h"
#include "watch/stopper.h"

namespace telltale {
namespace {

using namespace std::chrono_literals;

constexpr auto kTendEvery = 250ms;
constexpr auto kComplainEvery = 60s;

/// At the end, we wait for as long as something moves, and this long for it to move again.
class Patience {
 public:
  bool lasts(uint64_t progress, bool is_hopeful) {
    const auto now = std::chrono::steady_clock::now();
    if (std::exchange(progress_, progress) != progress) moved_ = now;
    if (!stop_requested()) stopped_ = now;
    return now - stopped_ < 2s && now - moved_ < (is_hopeful ? 10s : 1s);
  }

 private:
  uint64_t progress_ = 0;
  std::chrono::steady_clock::time_point moved_ = std::chrono::steady_clock::now();
  std::chrono::steady_clock::time_point stopped_ = moved_;
};

}  // namespace

Teller::Teller(const Role& role, Meters& meters)
    : role_(role),
      meters_(meters),
      standard_error_("standard error", descriptor_sink(STDERR_FILENO, "standard error")),
      outputs_(meters, role.resumes) {
  for (const SeverityName& severity : kSeverityNames)
    meters_.add(Meter::kFindings, severity.name, 0);
  meters_.add(Meter::kExcepted, "", 0);
}

Outputs::Sinks Teller::prepare(const Settings& settings) const {
  return outputs_.prepare(settings.outputs);
}

void Teller::follow(const Settings& settings, Outputs::Sinks sinks) {
  host_ = host_name(settings);
  outlives_readers_ =
      role_.is_agent && role_.reloads && !(settings.file.empty() && settings.metrics.empty());
  std::vector<OutputSettings> outputs = settings.outputs;
  if (role_.is_agent && settings.fleet.is_used()) {
    if (!membership_) membership_.emplace(settings, meters_);
    outputs.push_back({&find_named(alert_formats(), "jsonl", "format"), std::string(kFleetPlace),
                       settings.fleet.least});
    sinks[outputs.back().place] = membership_->sink();
  }
  if (membership_) membership_->follow(settings, role_);
  const std::vector<Outputs::News> losses = outputs_.replace(std::move(outputs), std::move(sinks));
  has_lost_ |= !losses.empty();
  pass_on(losses, "output");
}

void Teller::count(const Notice& notice) {
  constexpr Meter kBySeverity[] = {Meter::kActivities, Meter::kTroubles, Meter::kMalicious};
  const auto severity = static_cast<size_t>(notice.severity());
  meters_.add(Meter::kFindings, kSeverityNames[severity].name);
  meters_.add(kBySeverity[severity], notice.label());
}

void Teller::tell(const Notice& notice) {
  count(notice);
  outputs_.send(notice, [this](const Outlet::Status& status) {
    if (role_.is_live || stop_requested()) return false;
    tend();
    return !status.is_closed;
  });
}

bool Teller::is_due(const std::string& topic) {
  const Clock::time_point now = Clock::now();
  std::erase_if(complained_,
                [&](const auto& entry) { return now - entry.second > kComplainEvery; });
  return complained_.emplace(topic, now).second;
}

void Teller::complain(const std::string& trouble, const Error& error, const std::string& spared) {
  // Whoever asks for a reload is owed an answer each time.
  if (trouble != "reload" && !is_due(error.what())) return;
  note(error.what(), "warning");
  if (!error.hint().empty()) note(error.hint(), "hint");

  Notice notice =
      Notice::of({.run = kOwnRun, .blindness = {error.what(), error.hint()}, .trouble = trouble});
  const int64_t unix_ns = unix_now_ns();
  notice.stamp(
      {fleet::id_of(fmt::format("{} {} {}", host_, unix_ns, error.what())), unix_ns, host_});
  count(notice);
  outputs_.send_trouble(notice, spared);
}

void Teller::note(std::string_view text, std::string_view prefix) {
  standard_error_.put({fmt::format("{}: {}\n", prefix, printable(text))});
}

void Teller::pass_on(const std::vector<Outputs::News>& news, const std::string& trouble) {
  for (const auto& [text, is_trouble, spared] : news)
    is_trouble ? complain(trouble, Error(text), spared) : note(text);
}

void Teller::tend() {
  if (Clock::now() - tended_ < kTendEvery) return;
  tended_ = Clock::now();
  supervisor::alive();
  meters_.set(Meter::kHeartbeat, "", live::seconds(unix_now_ns()));
  pass_on(outputs_.news(), "output");
  if (membership_) pass_on(membership_->news(), "fleet");
  // As at the end of `watch | head`. An agent with settings has them to mend it with.
  if (outputs_.are_all_closed() && !outlives_readers_) request_stop();
}

bool Teller::settle(const std::function<bool()>& persists) {
  Patience patience;
  uint64_t turns = 0;
  const bool is_written = outputs_.drain([&](const Outlet::Status& status) {
    tend();
    if (!are_faults_awaited_ && !status.fault.empty()) return false;
    const bool may_move = status.fault.empty() || status.is_stalled;
    // What came from a file may be read in a pager, for as long as its reader likes.
    const bool is_endless = persists() || (may_move && !role_.is_live);
    return patience.lasts(is_endless ? ++turns : status.written, may_move);
  });
  are_faults_awaited_ &= is_written;
  return is_written;
}

fleet::Uplink::Status Teller::empty_spool() {
  Patience patience;
  fleet::Uplink::Status status;
  while ((status = membership_->uplink().status()).spool.parcels > 0 &&
         (is_server_awaited_ &= patience.lasts(status.sent, true))) {
    tend();
    std::this_thread::sleep_for(5ms);
  }
  return status;
}

void Teller::tell_of_spool() {
  const fleet::Uplink::Status status = empty_spool();
  if (status.spool.parcels == 0) return;
  if (const size_t lost = status.spool.only_in_memory; lost > 0)
    note(counted(lost, "message") + " reached neither the server nor the disk", "warning");
  if (const size_t kept = status.spool.parcels - status.spool.only_in_memory; kept > 0)
    note(fmt::format("the spool keeps {} for the next start", counted(kept, "message")), "warning");
}

bool Teller::finish() {
  supervisor::stopping();
  settle();
  if (membership_) {
    empty_spool();
    pass_on(membership_->news(), "fleet");
  }
  pass_on(outputs_.news(), "output");
  settle();  // For that last news.
  if (membership_) tell_of_spool();
  const std::vector<std::string> losses = outputs_.losses();
  for (const std::string& loss : losses) note(loss);
  // A write is called stalled after two seconds, which may have passed while the others waited.
  const auto said = Clock::now();
  while (!standard_error_.wait_until_empty(50ms) && standard_error_.status().fault.empty() &&
         Clock::now() - said < 2s) {
    continue;
  }
  return losses.empty() && !has_lost_ && !(membership_ && membership_->has_losses());
}

}  // namespace telltale
