#include "service/membership.h"

#include <fmt/format.h>

#include <filesystem>

#include "base/output_file.h"
#include "fleet/names.h"
#include "watch/origin.h"

namespace telltale {
namespace {

class SpoolSink final : public Sink {
 public:
  explicit SpoolSink(const std::shared_ptr<fleet::Uplink>& uplink) : uplink_(uplink) {}

  void write(const Message& message) override {
    const auto uplink = uplink_.lock();
    if (!uplink) throw ReaderGone("the uplink has closed");
    uplink->post(
        {.subject = fleet::findings_subject(message.host), .id = message.id, .body = message.text});
  }

 private:
  std::weak_ptr<fleet::Uplink> uplink_;
};

/// Named after the fleet, so that a host which joins another does not bring its model along.
std::string model_copy(const Settings& settings) {
  const std::string servers = fmt::format("{}", fmt::join(settings.fleet.access.servers, " "));
  return fmt::format("{}/{}-{:.8}.model", state_folder(settings), settings.fleet.group,
                     fleet::id_of(servers));
}

}  // namespace

std::string host_name(const Settings& settings) {
  return settings.host.empty() ? this_host() : settings.host;
}

std::shared_ptr<const NamedModel> Membership::remembered_model(const Settings& settings) {
  const std::string path = model_copy(settings);
  std::error_code absent;
  if (!std::filesystem::exists(path, absent)) return nullptr;
  return model_at(path, true);
}

void Membership::remember_model(const Settings& settings, std::string_view bytes) {
  fleet::make_private_folder(state_folder(settings));
  write_file(model_copy(settings), bytes);
}

Membership::Membership(const Settings& settings, Meters& meters)
    : meters_(meters),
      uplink_(std::make_shared<fleet::Uplink>(state_folder(settings) + "/spool",
                                              fleet::Uplink::Route())) {}

void Membership::follow(const Settings& settings, const Role& role) {
  const FleetSettings& fleet = settings.fleet;
  const bool takes_models =
      fleet.takes_models && role.reloads && role.models != Role::Models::kNone;
  uplink_->reroute({fleet.access, host_name(settings), takes_models ? fleet.group : "",
                    static_cast<size_t>(fleet.spool_mb * 1e6)});
}

std::unique_ptr<Sink> Membership::sink() const { return std::make_unique<SpoolSink>(uplink_); }

std::vector<Outputs::News> Membership::news() {
  const fleet::Uplink::Status now = uplink_->status();
  const fleet::Uplink::Status before = std::exchange(seen_, now);
  const std::string spared(kFleetPlace);
  std::vector<Outputs::News> news;
  // A server that restarts fails in several ways in a row, and the first is news enough.
  if (now.fault && !before.fault) {
    const std::string& hint = now.fault->hint();
    news.push_back({fmt::format("{}{}; messages wait in the spool", now.fault->what(),
                                hint.empty() ? "" : " (" + hint + ")"),
                    true, spared});
  }
  if (before.fault && now.is_connected) news.push_back({"the server is back", false});
  if (!now.spool.fault.empty() && before.spool.fault.empty())
    news.push_back({now.spool.fault + "; the spool is in memory for now"});
  const std::vector<Error> losses = uplink_->take_losses();
  for (const Error& loss : losses) {
    news.push_back({fmt::format("{}, so it was dropped{}", loss.what(),
                                loss.hint().empty() ? "" : ": " + loss.hint())});
  }
  has_lost_ |= !losses.empty();
  meters_.add(Meter::kFleetMessages, "sent", now.sent - before.sent);
  meters_.add(Meter::kFleetMessages, "lost", losses.size());
  meters_.set(Meter::kSpoolBytes, "", now.spool.bytes);
  meters_.set(Meter::kHealthy, "fleet", !now.fault && now.spool.only_in_memory == 0);
  return news;
}

}  // namespace telltale
