#include "formats/live/reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <unordered_map>
#include <unordered_set>

#include <optional>
#include "base/checked_json.h"
#include "base/text.h"
#include "formats/live/encoder.h"
#include "formats/live/migrate.h"
#include "recording/live_rows.h"

namespace telltale::formats {
namespace {

using Json = CheckedJson;

constexpr size_t kMaxChannels = 4096;
/// Of code channels, and of registers. Every row takes memory for each, though no line lists them.
constexpr size_t kMaxUnlistedChannels = 256;
constexpr int64_t kMaxTimeNs = int64_t{1} << 60;
constexpr int64_t kMaxClockNs = INT64_MAX - 2 * kMaxTimeNs;

std::vector<live::EventName> names_of(const Json& list) {
  std::vector<live::EventName> names;
  for (const Json& event : list) names.push_back({event.at("name"), event.at("unit")});
  return names;
}

live::Header header_of(const Json& object) {
  if (const int version = object.at("telltale-recording"); version > kRecordingFormatVersion) {
    throw Error(fmt::format("the recording has format {}, and this Telltale reads up to {}",
                            version, kRecordingFormatVersion),
                "upgrade Telltale");
  }
  live::Header header{object.at("code_channels"),
                      names_of(object.at("sample_events")),
                      names_of(object.at("events")),
                      object.at("sample_hz"),
                      object.at("sees_kernel"),
                      object.value("registers", std::vector<std::string>()),
                      object.value("monotonic_start_ns", int64_t{0}),
                      object.value("unix_start_ns", int64_t{0}),
                      object.value("host", "")};
  if (std::min(header.monotonic_start_ns, header.unix_start_ns) < 0 ||
      std::max(header.monotonic_start_ns, header.unix_start_ns) > kMaxClockNs) {
    throw Error("the time of its start is out of range");
  }
  if (header.code_channels.size() + header.sample_events.size() + header.events.size() +
          header.registers.size() >
      kMaxChannels) {
    throw Error(fmt::format("more than the limit of {} channels", kMaxChannels));
  }
  if (std::max(header.code_channels.size(), header.registers.size()) > kMaxUnlistedChannels) {
    throw Error(
        fmt::format("more than the limit of {} code channels or registers", kMaxUnlistedChannels));
  }
  return header;
}

std::vector<double> counts_of(const Json& list, size_t expected) {
  if (list.size() != expected)
    throw Error(fmt::format("expected {} counts, found {}", expected, list.size()));
  std::vector<double> counts;
  for (const Json& count : list) counts.push_back(count.is_null() ? kMissing : count.get<double>());
  return counts;
}

std::vector<uint64_t> registers_of(const std::string& text, size_t expected) {
  std::vector<uint64_t> values;
  values.reserve(expected);
  const char* end = text.data() + text.size();
  for (const char* at = text.data(); at != end;) {
    const auto [next, error] = std::from_chars(at, end, values.emplace_back(), 16);
    if (error != std::errc()) throw Error("a register's value is not a hexadecimal number");
    at = next != end && *next == ' ' ? next + 1 : next;
  }
  if (values.size() != expected)
    throw Error(fmt::format("expected {} registers, found {}", expected, values.size()));
  return values;
}

int64_t nanoseconds_of(const Json& value, double most_ns = kMaxTimeNs) {
  const auto time_ns = value.get<double>();
  if (!(time_ns >= 0 && time_ns <= most_ns)) throw Error("a time is out of range");
  return value;
}

live::SocketCall::Kind call_named(const std::string& name) {
  const auto* found = std::ranges::find(kSocketCallNames, name);
  if (found == kSocketCallNames.end()) throw Error("unknown kind of socket call '" + name + "'");
  return static_cast<live::SocketCall::Kind>(found - kSocketCallNames.begin());
}

class LogBuilder {
 public:
  explicit LogBuilder(live::Log& log) : log_(log) {}

  void add(const Json& line) {
    const auto& kind = line.at(0).get_ref<const std::string&>();
    if (kind == "code") return add_code(line);
    const int64_t time_ns = nanoseconds_of(line.at(1));
    if (kind == "tick") return add_tick(time_ns, line);
    log_.events.push_back(event_of(kind, time_ns, line));
  }

 private:
  live::Event event_of(const std::string& kind, int64_t time_ns, const Json& line) {
    if (kind == "process") {
      processes_.insert(line.at(2).get<int32_t>());
      const std::string cgroup = line.size() > 6 ? line.at(6) : "";
      return live::Process{time_ns, {line.at(3), line.at(2), -1, line.at(4), line.at(5), cgroup}};
    }
    if (kind == "exit") {
      processes_.erase(line.at(2).get<int32_t>());
      return live::Exit{time_ns, line.at(2)};
    }
    if (kind == "counts")
      return live::Counts{time_ns, counts_of(line.at(2), log_.header.events.size())};
    if (kind == "trouble") {
      const std::string event = line.size() > 6 ? line.at(6) : "";
      return live::Trouble{time_ns, line.at(2), line.at(3), line.at(4), line.at(5), event};
    }
    if (kind == "clock") return live::Clock{time_ns, nanoseconds_of(line.at(2), kMaxClockNs)};
    if (kind == "end") return live::End{time_ns};
    throw Error("unknown kind of line '" + kind + "'");
  }

  void add_code(const Json& line) {
    live::Code code{.id = line.at(1),
                    .site = {.address = line.at(3),
                             .module = line.at(2),
                             .symbol = line.at(7),
                             .file = line.at(8),
                             .line = line.at(9),
                             .loop_start = line.at(4),
                             .loop_end = line.at(5)},
                    .function_start = line.at(6),
                    .decoded = line.at(10),
                    .mix = std::vector<float>(log_.header.code_channels.size())};
    const Json& mix = line.at(11);
    for (size_t i = 0; i < mix.size(); i += 2) {
      const auto share = mix.at(i + 1).get<double>();
      if (!(share >= 0 && share <= 1)) throw Error("a share is out of range");
      code.mix.at(mix.at(i)) = static_cast<float>(share);
    }
    const uint64_t id = code.id;
    codes_[id] = std::make_shared<const live::Code>(std::move(code));
  }

  std::shared_ptr<const live::Code> code_numbered(const Json& id) const {
    const auto code = codes_.find(id);
    if (code == codes_.end()) throw Error("a sample names code that no earlier line introduced");
    return code->second;
  }

  void add_tick(int64_t time_ns, const Json& line) {
    if (!processes_.contains(line.at(2)))
      throw Error("a sample names a process that no earlier line introduced");
    live::Tick tick{time_ns,
                    line.at(2),
                    line.at(3),
                    line.at(4),
                    nanoseconds_of(line.at(5)),
                    line.at(6),
                    code_numbered(line.at(7)),
                    counts_of(line.at(8), log_.header.sample_events.size())};
    if (line.size() > 9) {
      tick.call = {call_named(line.at(9)), line.at(10), line.at(11)};
      if (!line.at(12).is_null()) tick.caller = code_numbered(line.at(12));
    }
    if (line.size() > 13) tick.registers = registers_of(line.at(13), log_.header.registers.size());
    log_.events.emplace_back(std::move(tick));
  }

  live::Log& log_;
  std::unordered_map<uint64_t, std::shared_ptr<const live::Code>> codes_;
  std::unordered_set<int32_t> processes_;
};

bool has_ended(const live::Log& log) {
  return !log.events.empty() && std::holds_alternative<live::End>(log.events.back());
}

}  // namespace

bool is_live_log(std::string_view head) { return head.starts_with(R"({"telltale-recording")"); }

std::vector<Recording> read_live_log(const ReadJob& job) {
  Input& input = job.input;
  auto log = std::make_shared<live::Log>();
  LogBuilder builder(*log);
  std::optional<int> revision;  // Once the header has been read.
  for (std::string_view text; input.next_line(text);) {
    if (trim(text).empty()) continue;
    if (has_ended(*log))
      throw input.error("the recording goes on after its end", "keep one recording in a file");
    try {
      const Json line = parse_bounded(text);
      if (!revision) {
        log->header = header_of(line);
        log->run = line.at("run");
        revision = line.value("revision", 0);
      } else {
        builder.add(line);
      }
    } catch (const Json::parse_error&) {
      if (input.line_is_open() && revision) break;
      throw input.error("the line is damaged or cut short");
    } catch (const Error& error) {
      throw input.error(error.what(), error.hint());
    } catch (const std::exception&) {
      throw input.error("the line is damaged: a field is missing or of the wrong type");
    }
  }
  if (!revision) throw input.error("the recording is cut short before its header ends");
  if (revision == 0) add_implied_fields(*log);
  if (!has_ended(*log)) {
    log->cut_short = input.place() + ": the recording is cut short";
    job.notes.warnings.add("the recording is cut short", input);
  }
  for (const live::Event& event : log->events) {
    if (const auto* trouble = std::get_if<live::Trouble>(&event)) {
      job.notes.skipped.add({"while recording: " + trouble->message, 1, input.name()});
    }
  }
  job.notes.log_names[log.get()] = input.name();
  const bool counted = !log->header.events.empty();
  return live::recordings_of(log, counted ? live::Pace::kIntervals : live::Pace::kSampleGroups,
                             input.name());
}

}  // namespace telltale::formats
