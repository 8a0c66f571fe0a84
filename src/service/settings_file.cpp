#include "service/settings_file.h"

#include <climits>
#include <ctime>
#include <fstream>
#include <sstream>

#include "base/names.h"
#include "fleet/names.h"
#include "service/settings_section.h"

namespace telltale {
namespace {

constexpr size_t kMostSettingsBytes = size_t{4} << 20;
/// The parser recurses for each part of a dotted key, and limits only arrays and inline tables.
constexpr size_t kMostDotsInLine = 1000;

void read_least(Section& section, Severity& to) {
  section.with("least_severity", [&](const toml::node& value) {
    to = find_named(kSeverityNames, Section::text_of(value), "severity").severity;
  });
}

/// Without an offset it is local time, and a date alone is the start of that day.
int64_t unix_seconds_of(const toml::node& value) {
  const Error unclear("expected a date such as 2027-03-31, or 2027-03-31T18:00:00Z");
  if (value.is_string()) {
    const std::string text = Section::text_of(value);
    if (text.find_first_not_of("0123456789-:+.TtZz ") != text.npos) throw Error(unclear);
    try {
      return unix_seconds_of(toml::parse("when = " + text).at("when"));
    } catch (const toml::parse_error&) {
      throw Error(unclear);
    }
  }
  if (!value.is_date() && !value.is_date_time()) throw Error(unclear);
  const toml::date_time when =
      value.is_date() ? toml::date_time(value.as_date()->get()) : value.as_date_time()->get();
  std::tm parts{.tm_sec = when.time.second,
                .tm_min = when.time.minute,
                .tm_hour = when.time.hour,
                .tm_mday = when.date.day,
                .tm_mon = when.date.month - 1,
                .tm_year = when.date.year - 1900,
                .tm_isdst = -1};
  return when.offset ? ::timegm(&parts) - 60 * when.offset->minutes : std::mktime(&parts);
}

ExceptionRule read_exception(Section& section) {
  ExceptionRule exception{.place = section.place()};
  section.with("executable",
               [&](const toml::node& value) { exception.set_executable(Section::text_of(value)); });
  section.with("cgroup",
               [&](const toml::node& value) { exception.set_cgroup(Section::text_of(value)); });
  section.text("behaviour", exception.behaviour);
  section.text("behavior", exception.behaviour);
  section.with("expires",
               [&](const toml::node& value) { exception.expires_unix_s = unix_seconds_of(value); });
  std::string for_people;
  section.text("reason", for_people);
  section.refuse_others();
  if (exception.executables.empty() && exception.cgroup.empty())
    throw section.fault("the exception would cover everything", "name an executable or a cgroup");
  return exception;
}

OutputSettings read_output(Section& section) {
  std::string format = "jsonl";
  section.with("format", [&](const toml::node& value) {
    format = find_named(alert_formats(), Section::text_of(value), "format").name;
  });
  OutputSettings output = output_named(format, "", section.folder());
  section.with("to", [&](const toml::node& value) {
    output = output_named(format, Section::text_of(value), section.folder());
  });
  read_least(section, output.least);
  return output;
}

void read_watch(Section& section, Settings& to) {
  bool all = false;
  int pid = 0;
  std::string cgroup;
  section.flag("all", all);
  section.number("pid", pid, 1, INT_MAX);
  section.text("cgroup", cgroup);
  if (all + (pid > 0) + !cgroup.empty() > 1)
    throw section.fault("more than one thing to watch", "give one of: all, pid, cgroup");
  if (all) to.target = Target::all_cpus();
  if (pid > 0) to.target = Target::process(pid);
  if (!cgroup.empty()) to.target = Target::cgroup(cgroup);
  section.number("sample_hz", to.sample_hz, 0.0, 1e5);
  section.flag("user_only", to.user_only);
}

void read_keep(Section& section, KeepSettings& to) {
  section.path("folder", to.folder);
  section.number("before_s", to.before_s, 0.0, 3600.0);
  section.number("after_s", to.after_s, 0.0, 3600.0);
  section.number("most_mb", to.most_mb, 0.0, 1e6);
}

void read_fleet(Section& section, FleetSettings& to) {
  fleet::Access& access = to.access;
  section.with("servers", [&](const toml::node& value) {
    Section::each_of(value, [&](const toml::node& url) {
      check_server(access.servers.emplace_back(Section::text_of(url)));
    });
  });
  section.with("group", [&](const toml::node& value) {
    fleet::check_token(to.group = Section::text_of(value), "group");
  });
  section.path("credentials", access.credentials);
  section.path("token_file", access.token_file);
  section.text("user", access.user);
  section.path("password_file", access.password_file);
  section.path("ca", access.ca);
  section.path("certificate", access.certificate);
  section.path("key", access.key);
  section.number("replicas", access.replicas, 1, 5);
  section.flag("take_models", to.takes_models);
  section.number("spool_mb", to.spool_mb, 0.01, 1e6);
  read_least(section, to.least);
  section.refuse_others();
  if (!access.key.empty() && access.certificate.empty())
    throw section.fault("there is a key, but no certificate", "");
  if (!access.password_file.empty() && access.user.empty())
    throw section.fault("there is a password_file, but no user", "");
}

toml::table parse_toml(std::string_view text, const std::string& path) {
  size_t line = 1;
  for (size_t dots = 0; const char c : text) {
    line += c == '\n';
    dots = c == '\n' ? 0 : dots + (c == '.');
    if (dots > kMostDotsInLine)
      throw Error(fmt::format("{}:{}: the line has over {} dots", path, line, kMostDotsInLine));
  }
  try {
    return toml::parse(text);
  } catch (const toml::parse_error& error) {
    throw Error(fmt::format("{}:{}: {}", path, error.source().begin.line, error.description()),
                "the file is TOML, in UTF-8: text needs quotes");
  }
}

}  // namespace

Settings parse_settings(std::string_view text, const std::string& path) {
  const toml::table table = parse_toml(text, path);
  Settings to{.file = path};
  Section top(table, path);
  top.path("model", to.model);
  top.text("host", to.host);
  top.path("state", to.state);
  top.number("reasons", to.reasons, 0, 1000);
  top.tables("watch", [&](Section& section) { read_watch(section, to); });
  top.tables("output", [&](Section& section) { to.outputs.push_back(read_output(section)); });
  top.tables("exception",
             [&](Section& section) { to.exceptions.push_back(read_exception(section)); });
  top.tables("keep", [&](Section& section) { read_keep(section, to.keep); });
  top.tables("metrics", [&](Section& section) {
    section.with("listen", [&](const toml::node& value) {
      to.metrics = listen_address(value.is_integer() ? std::to_string(value.as_integer()->get())
                                                     : Section::text_of(value));
    });
  });
  top.tables("fleet", [&](Section& section) { read_fleet(section, to.fleet); });
  top.refuse_others();
  return to;
}

Settings read_settings(const std::string& path) {
  // A pipe could be read only once, and would hold up a reload.
  std::error_code failure;
  const size_t size = std::filesystem::file_size(path, failure);
  if (failure)
    throw Error(fmt::format("{}: cannot read the settings: {}", path, failure.message()));
  if (size > kMostSettingsBytes) throw Error(path + ": settings may take at most 4 MiB");
  const std::ifstream file(path, std::ios::binary);
  if (!file) throw system_failure(path, "cannot read the settings");
  return parse_settings((std::ostringstream() << file.rdbuf()).str(), path);
}

}  // namespace telltale
