#include "service/service.h"

#include <fmt/core.h>

#include <filesystem>

#include "base/clock.h"
#include "service/supervisor.h"
#include "watch/stopper.h"

namespace telltale {
namespace {

constexpr std::chrono::milliseconds kCheckFilesEvery(500);

}  // namespace

Service::Service(const Role& role, std::string file, std::function<Settings()> read_settings)
    : role_(role),
      file_(std::move(file)),
      read_settings_(std::move(read_settings)),
      teller_(role, meters_) {
  if (!file_.empty() && role_.reloads) catch_reload_signal();
  adopt(read_setup(), [](const Setup&) {});
  for (const char* result : {"taken", "refused"}) meters_.add(Meter::kReloads, result, 0);
  show_health();
}

Setup Service::read_setup() {
  files_.clear();
  files_.add(file_);
  Setup setup{read_settings_()};
  if (role_.models == Role::Models::kNone) return setup;
  files_.add(setup.settings.model);
  setup.model = model_for(setup.settings);
  return setup;
}

std::shared_ptr<const NamedModel> Service::model_for(const Settings& settings) {
  // Opening a pipe waits for its writer, and the sensor would wait too.
  if (std::error_code absent; setup_.model && std::filesystem::is_other(settings.model, absent))
    throw Error(settings.model + ": it is not a regular file");
  // It is read even where the fleet's will be used, so that a fault shows before it matters.
  auto own = model_at(settings.model);
  const FleetSettings& fleet = settings.fleet;
  if (!fleet.is_used() || !fleet.takes_models) return own;
  const FleetSettings& before = setup_.settings.fleet;
  if (setup_.model && setup_.model->is_from_fleet && fleet.group == before.group &&
      fleet.access.servers == before.access.servers) {
    return setup_.model;
  }
  try {
    if (auto copy = role_.is_agent ? Membership::remembered_model(settings) : nullptr) return copy;
  } catch (const Error& error) {
    teller_.note(error.what(), "warning");
  }
  return own;
}

void Service::adopt(Setup next, const Vet& vet) {
  check_setup(next, role_);
  if (teller_.membership() != nullptr && next.settings.state != settings().state)
    throw Error("the state folder cannot change while the spool is in use", "restart instead");
  Outputs::Sinks sinks = teller_.prepare(next.settings);
  Meters::Server server = metrics_server_;
  if (const std::string& address = next.settings.metrics; address != settings().metrics)
    server = address.empty() ? nullptr : meters_.serve(address);
  vet(next);

  setup_ = std::move(next);
  metrics_server_ = std::move(server);
  teller_.follow(settings(), std::move(sinks));
  if (setup_.model) {
    meters_.choose(Meter::kModel, setup_.model->id);
    // A counter that appears only with its first finding shows no increase.
    for (const Behaviour& behaviour : setup_.model->model.behaviours)
      meters_.add(Meter::kMalicious, behaviour.name, 0);
    for (const Behaviour& activity : setup_.model->model.activities)
      meters_.add(Meter::kActivities, activity.name, 0);
  }
  if (!doing_.empty()) show_status();
}

void Service::ready(const std::string& doing) {
  doing_ = doing;
  show_status();
  supervisor::ready();
  if (!file_.empty()) teller_.note(doing);
  tell_expiries();
}

void Service::show_status() {
  // Not sooner, or a command that is watched would inherit the connection.
  if (Membership* membership = teller_.membership()) membership->uplink().start();
  supervisor::status(setup_.model ? fmt::format("{}, with model {}", doing_, setup_.model->id)
                                  : doing_);
}

void Service::show_health() {
  meters_.set(Meter::kHealthy, "settings", !are_files_refused_ && !is_offer_refused_);
}

bool Service::attempt(const std::string& what, const std::function<Setup()>& read, const Vet& vet) {
  try {
    adopt(read(), vet);
  } catch (const std::exception& failure) {
    const auto* error = dynamic_cast<const Error*>(&failure);
    const std::string text =
        fmt::format("refused {}, and went on as before: {}", what, failure.what());
    teller_.complain("reload", Error(text, error != nullptr ? error->hint() : ""));
    supervisor::status(text);
    meters_.add(Meter::kReloads, "refused");
    return false;
  }
  teller_.note(setup_.model ? fmt::format("took {}; the model is {}", what, setup_.model->id)
                            : "took " + what);
  meters_.add(Meter::kReloads, "taken");
  return true;
}

bool Service::offer(std::string_view bytes, const Vet& vet) {
  const auto read = [&] {
    if (bytes.empty()) throw Error("the server's copy is damaged", "deploy it again");
    return Setup{settings(), named_model(bytes, "the server's copy", true)};
  };
  // Each start hears of the model that it has remembered, and so does a refusal that is undone.
  const bool is_in_use = setup_.model->is_from_fleet && stated_checksum(bytes) == setup_.model->id;
  is_offer_refused_ = !is_in_use && !attempt("the fleet's model", read, vet);
  show_health();
  if (is_in_use && !are_files_refused_) show_status();
  if (is_in_use || is_offer_refused_) return false;
  try {
    if (role_.is_agent) Membership::remember_model(settings(), bytes);
  } catch (const Error& error) {
    teller_.complain("fleet", error);
  }
  return true;
}

bool Service::reload(const std::string& what, const Vet& vet) {
  const auto read = [this] { return read_setup(); };
  are_files_refused_ = !attempt(what, read, vet);
  is_offer_refused_ &= are_files_refused_;
  show_health();
  return !are_files_refused_;
}

bool Service::tend(const Vet& vet) {
  teller_.tend();
  if (!role_.reloads) return false;
  if (take_reload_request()) return reload("the new settings", vet);
  const auto now = std::chrono::steady_clock::now();
  if (now - files_checked_ < kCheckFilesEvery) return false;
  files_checked_ = now;
  tell_expiries();
  if (files_.has_changed())
    return reload(files_.had_changed(file_) ? "the new settings" : "the new model", vet);
  Membership* membership = teller_.membership();
  const auto bytes = membership != nullptr ? membership->uplink().take_model() : std::nullopt;
  return bytes && offer(*bytes, vet);
}

void Service::tell_expiries() {
  for (const ExceptionRule& exception : settings().exceptions) {
    if (exception.has_expired(unix_now_ns()) &&
        expiries_told_.emplace(exception.place, exception.expires_unix_s).second) {
      teller_.note(exception.expiry_note());
    }
  }
}

bool Service::excepts(const Notice& notice) {
  const bool is_covered = is_excepted(settings().exceptions, notice, unix_now_ns());
  if (is_covered) meters_.add(Meter::kExcepted, "");
  return is_covered;
}

}  // namespace telltale
