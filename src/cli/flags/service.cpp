#include "cli/flags/flags.h"
#include "report/alerts/formats.h"

namespace telltale {
namespace {

constexpr const char* kServiceGroup = "As a service";
constexpr const char* kFleetGroup = "Fleet";

CLI::Option* add_config_flag(CLI::App& command, ServiceArguments& to) {
  return command.add_option("-c,--config", to.config, "Settings in TOML, which flags overrule")
      ->type_name("FILE");
}

void add_server_flags(CLI::App& command, ServiceArguments& to) {
  add_list(command, "--server", to.servers, "A NATS server, such as nats://HOST:4222")
      ->type_name("URL")
      ->group(kFleetGroup);
}

void add_group_flag(CLI::App& command, ServiceArguments& to) {
  command.add_option("--group", to.group, "The hosts that share a model (default: default)")
      ->type_name("NAME")
      ->group(kFleetGroup);
}

void add_running_flags(CLI::App& command, ServiceArguments& to) {
  add_config_flag(command, to)->group(kServiceGroup);
  command.add_flag("--check", to.check, "Only check the settings, and what they name")
      ->group(kServiceGroup);
  command
      .add_option("--metrics", to.metrics, "Serve Prometheus metrics; a port alone is on loopback")
      ->type_name("[ADDRESS:]PORT")
      ->group(kServiceGroup);
  add_server_flags(command, to);
}

void add_outputs_flag(CLI::App& command, ServiceArguments& to) {
  command
      .add_option("--output", to.outputs,
                  "Where findings go; may be repeated. PLACE is a file, unix:PATH,\n"
                  "udp://HOST:PORT or tcp://HOST:PORT. FORMAT is one of:" +
                      choices(alert_formats()))
      ->type_name("FORMAT[:PLACE]")
      ->allow_extra_args(false);
}

void add_member_flags(CLI::App& command, ServiceArguments& to) {
  add_group_flag(command, to);
  command.add_option("--host", to.host, "What findings call this host")
      ->type_name("NAME")
      ->group(kFleetGroup);
  command.add_option("--state", to.state, "For the spool (default ~/.local/state/telltale)")
      ->type_name("DIR")
      ->group(kFleetGroup);
}

void add_ending_flags(CLI::App& command, Arguments& to) {
  command.add_flag("--drain", to.service.drain, "End once nothing is left on the server");
  command.add_option("--duration", to.duration_s, "End after this long")
      ->check(between(0.0, 1e9))
      ->type_name("SECONDS");
}

}  // namespace

void add_agent_flags(CLI::App& command, Arguments& to) {
  add_outputs_flag(command, to.service);
  command.add_option("--keep", to.service.keep, "Keep the recording round each finding there")
      ->type_name("DIR");
  command.add_flag("!--no-view", to.service.has_view, "On a terminal, show no table of processes");
  add_running_flags(command, to.service);
  add_member_flags(command, to.service);
}

void deploy_flags(CLI::App& command, Arguments& to) {
  command.add_option("MODEL", to.files, "The model for the group's watchers and workers")
      ->expected(0, 1)
      ->type_name("");
  command.add_flag("--builtin", to.service.builtin, "Deploy the built-in model instead");
  add_config_flag(command, to.service);
  add_server_flags(command, to.service);
  add_group_flag(command, to.service);
}

void send_flags(CLI::App& command, Arguments& to) {
  command.add_option("FILE", to.files, "Recordings; - is standard input")->type_name("");
  add_counting_flags(command, to);
  command.add_option("--piece", to.service.piece_s, "Send a target this often (default 10)")
      ->check(between(0.1, 86400.0))
      ->type_name("SECONDS");
  add_target_flags(command, to);
  add_running_flags(command, to.service);
  add_member_flags(command, to.service);
}

void work_flags(CLI::App& command, Arguments& to) {
  add_model_flag(command, to, "The model to judge by; by default the group's, or the built-in one");
  add_reasons_flag(command, to);
  add_outputs_flag(command, to.service);
  add_ending_flags(command, to);
  add_running_flags(command, to.service);
  add_group_flag(command, to.service);
}

void collect_flags(CLI::App& command, Arguments& to) {
  add_outputs_flag(command, to.service);
  command
      .add_option("--name", to.service.name,
                  "The server keeps a place for each name; a new one starts at the oldest finding")
      ->type_name("NAME");
  add_ending_flags(command, to);
  add_running_flags(command, to.service);
}

}  // namespace telltale
