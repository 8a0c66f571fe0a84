#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "fleet/access.h"
#include "report/alerts/formats.h"
#include "sensors/options.h"
#include "service/exceptions.h"

namespace telltale {

struct OutputSettings {
  const AlertFormat* format = nullptr;
  std::string place;  ///< "-", an absolute path, unix:PATH, udp://HOST:PORT or tcp://HOST:PORT.
  Severity least = Severity::kLow;
};

struct KeepSettings {
  std::string folder;  ///< Empty: nothing is kept.
  double before_s = 30;
  double after_s = 2;
  double most_mb = 256;
};

struct FleetSettings {
  fleet::Access access;
  std::string group = "default";
  bool takes_models = true;
  double spool_mb = 64;
  Severity least = Severity::kLow;

  bool is_used() const { return !access.servers.empty(); }
};

/// All that a command which runs for long is told, by its file and its flags: docs/service.md.
struct Settings {
  std::string file;   ///< That they came from, if any.
  std::string model;  ///< Empty: the built-in one.
  std::string host;   ///< Empty: this host's name, or the recording's.
  std::string state;  ///< Empty: the usual folder.
  size_t reasons = 5;
  std::optional<Target> target;
  std::optional<double> sample_hz;
  bool user_only = false;
  std::vector<OutputSettings> outputs;
  std::vector<ExceptionRule> exceptions;
  KeepSettings keep;
  std::string metrics;  ///< ADDRESS:PORT; empty for none.
  FleetSettings fleet;
};

/// A relative path is taken from `base`. An empty place is the format's usual one.
OutputSettings output_named(std::string_view format, std::string_view place,
                            const std::string& base);
/// A port alone is one of the loopback address.
std::string listen_address(std::string_view text);
/// Throws unless it has the form of one.
void check_server(const std::string& url);
/// Where the spool and the fleet's model are kept.
std::string state_folder(const Settings& settings);

}  // namespace telltale
